import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { cleanText, escapeText, typedTextFor } from '../../src/delivery/text.ts';
import { profileOf } from '../rig/profiles.ts';

test.each([
  ['  !rm -r x', 'Note:   !rm -r x'],
  ['EXIT', 'Note: EXIT'],
  ['1', 'Note: 1'],
  ['/compact', 'Note: /compact '],
  ['use $skill', 'use $skill '],
  ['well done :tada', 'well done :tada '],
  ['see (@src/a', 'see (@src/a '],
  ['exit the loop early', 'exit the loop early'],
  ['# A heading\nask @ann first.\n12', '# A heading\nask @ann first.\n12'],
])('%j is typed as %j', (text, typed) => {
  expect(escapeText(text).text).toBe(typed);
});

test.each([
  ['opencode', '/compact', '/compact'],
  ['kilo', '/clear ', '/new'],
  ['opencode', '/my-skill', '/my-skill '],
  ['claude', '/compact', '/compact '],
])('%s gets the command %j as %j', (kind, text, typed) => {
  const { input } = profileOf(kind);
  expect(escapeText(text, { ...input, slash: true }).text).toBe(typed);
  expect(escapeText(text, input).text).toMatch(/^Note: /);
});

test('no control byte survives cleaning, however the escapes are nested', () => {
  const piece = fc.constantFrom(
    '\x1b',
    '[',
    '201',
    '~',
    '\x9b',
    '\r',
    '\n',
    '\x03',
    ']',
    '\x07',
    'a',
    '\x7f',
    '\ud83d',
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = cleanText(`x${pieces.join('')}`);
      expect(text).not.toMatch(/[\x00-\x08\x0b-\x1f\x7f-\x9f]|\n$/);
      expect(text.isWellFormed()).toBe(true);
    }),
    { numRuns: 500 },
  );
});

function project() {
  const path = mkdtempSync(join(tmpdir(), 'readback-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  for (const name of ['Params.py', 'notes.txt']) writeFileSync(join(path, name), '');
  execFileSync('git', ['init', '-q', path]);
  return path;
}

// `¦` stands for a backslash that readback adds.
test.each([
  ['gemini', 'Add a ¦@param line'],
  ['gemini', 'Hand it to ¦@note '],
  ['gemini', 'Write to bob¦@notes. Then (¦@par:12), too'],
  ['gemini', 'Keep @Override and bob@example.com as they are'],
  ['gemini', 'See @notes.txt, and add ¦@param too'],
  ['gemini', 'See ¦@notes.txt, and tell bob@example.com too'],
  ['qwen', 'See @notes.txt, and add @param too'],
  ['qwen', 'Tell bob@example.com too'],
  ['qwen', 'Add ¦@param, and tell bob@example.com too'],
  ['qwen', 'Add this:\n¦@Override\nvoid run()'],
  ['qwen', 'Note: notes.txt'],
  ['claude', 'Add a @param line for bob@notes too'],
])('%s is typed %j', (kind, typed) => {
  const options = { ...profileOf(kind).input, folder: { path: project(), isSettled: true } };
  expect(escapeText(typed.replace(/¦|^Note: /g, '').trim(), options).text).toBe(typed.replaceAll('¦', '\\'));
});

test('where the files are not known, or may yet change, every mention that could match is escaped', () => {
  const { input } = profileOf('gemini');
  const typed = (folder) => escapeText('See @notes.txt and @new too', { ...input, folder }).text;
  expect(typed(undefined)).toBe('See \\@notes.txt and \\@new too');
  expect(typed({ path: project(), isSettled: false })).toBe('See @notes.txt and \\@new too');
  expect(escapeText('Get @scope/a@next now', input).text).toBe('Get \\@scope/a\\@next now');
});

test('outside a repository too, a mention that matches no file is left as it is', () => {
  const path = project();
  rmSync(join(path, '.git'), { recursive: true });
  const options = { ...profileOf('gemini').input, folder: { path, isSettled: true } };
  expect(escapeText('Add @types/node and @param too', options).text).toBe('Add @types/node and \\@param too');
});

test("oh-my-pi's emoticons are known, and plain text is left to Enter", () => {
  const { rewrites } = profileOf('omp').input;
  const texts = ['7) a\n8) b', 'if n <3 then', "(:'-(", '>:(', 'B-)', ':\\', 'o.O', 'x </3', 'xD'];
  expect(texts.filter((text) => !rewrites.test(text))).toEqual([]);
  expect(rewrites.test('call f(18) if n <30')).toBe(false);
});

test.each(['Delete “build” but never touch “prod”', 'ÛBER ‘a’ ₐ b ✐ c Ğ d ß e Ü'])(
  '%j, encoded twice, loses no printable character',
  (text) => {
    const twice = Buffer.from(text).toString('latin1');
    expect(cleanText(twice)).toBe(twice.replace(/[\x80-\x9f]/g, ''));
  },
);

test('the recipient of an ask is told not to send its answer', () => {
  const typed = (passesReplyOn) =>
    typedTextFor({ text: 'Well?', replyTo: 'lead', passesReplyOn }, undefined, 'readback', 'a1').text;
  expect(typed(false)).toContain('To answer, run: readback send lead');
  expect(typed(true)).toBe(
    'Well?\n(From the agent lead. Your final reply is passed on to it, so do not send it yourself.)',
  );
});
