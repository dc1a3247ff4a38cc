import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanText, escapeText } from '../../src/delivery/text.ts';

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

test('only a final mention is sealed, and only for an agent that would complete it', () => {
  const texts = ['Hand it to @note', 'Ask @note first', 'Write to me@note'];
  expect(texts.map((text) => escapeText(text, { completesMentions: true }).text)).toEqual([
    'Hand it to @note\u2060 ',
    'Ask @note first',
    'Write to me@note ',
  ]);
  expect(escapeText(texts[0]).text).toBe('Hand it to @note ');
});

test.each(['Delete “build” but never touch “prod”', 'ÛBER ‘a’ ₐ b ✐ c Ğ d ß e Ü'])(
  '%j, encoded twice, loses no printable character',
  (text) => {
    const twice = Buffer.from(text).toString('latin1');
    expect(cleanText(twice)).toBe(twice.replace(/[\x80-\x9f]/g, ''));
  },
);
