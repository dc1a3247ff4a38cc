import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BUILT_IN } from '../../src/agents/built-in.ts';
import { builtInTexts } from '../../src/agents/built-in-files.ts';
import { classifyAs } from '../../src/agents/classify.ts';
import { compileFiles, compileProfile } from '../../src/agents/format/compile.ts';
import { parseFrame } from '../../src/agents/frame-file.ts';
import { fromStored } from '../../src/agents/profiles.ts';

const PLAIN = readFileSync('examples/mytool.toml', 'utf8');
const TEXTS = builtInTexts();
const claude = BUILT_IN.find(({ kind }) => kind === 'claude');

const compile = (kind: string, text: string) => compileProfile(kind, TEXTS, new Map([[kind, text]]));
const compileAll = (files: Record<string, string>) => compileFiles(new Map(Object.entries(files)));
const load = (text: string) => fromStored(compileAll({ mytool: text }).profiles[0]);
const frameOf = (...rows: string[]) => parseFrame(JSON.stringify({ ansi: rows.join('\n'), argv: '' }));
const boxed = (draft: string, footer: string) => frameOf('> hi', '', '────', draft, '────', footer);

describe('a plain profile', () => {
  test.each([
    ['idle', boxed('>', 'mytool')],
    ['draft', boxed('> half a thought', 'mytool')],
    ['busy', boxed('>', 'Thinking… esc to stop')],
    ['blocked', frameOf('> hi', '', 'Allow this? (y/n)')],
    ['unknown', frameOf('> hi', '', 'Thinking… esc to stop')],
  ])('reads %s', (state, frame) => {
    expect(classifyAs(load(PLAIN), frame).state).toBe(state);
  });

  test('needs only a box, and leaves mail for a busy agent in the inbox', () => {
    expect(compile('mytool', '[boxes.main]\nprompt = "$ "')).toMatchObject({
      label: 'mytool',
      process: { names: ['mytool'] },
      input: { ifBusy: 'inbox', submitKey: 'Enter', queueKey: 'Enter' },
      history: { echo: /^\$ / },
    });
  });
});

test('a key of [boxes] holds for each form that does not set or remove it', () => {
  const text = `[boxes]\nprompt = "$ "\nmax_rows = 3\na = {}\nb.max_rows = 5\nc.max_rows = false`;
  const { boxes, history } = compile('mytool', text);
  expect(boxes.map(({ maxRows }) => maxRows)).toEqual([3, 5, undefined]);
  expect(history.echo).toEqual(/^\$ /);
});

describe('a rule', () => {
  const stateWith = (keys: string, footer: string) =>
    classifyAs(load(`${PLAIN}\n[rules.wait]\nin = "footer"\n${keys}`), boxed('>', footer)).state;

  test('sees an indent only if its pattern asks for one', () => {
    expect(stateWith("match = '/^wait/'", '  wait')).toBe('blocked');
    expect(stateWith("match = '/^ {2}wait/'", '  wait')).toBe('blocked');
    expect(stateWith("match = '/^ {2}wait/'", '    wait')).toBe('idle');
  });

  test('is lifted by a sign in its own regions, or in one that it names', () => {
    expect(stateWith('match = "wait"\nunless = "done"', 'wait done')).toBe('idle');
    expect(stateWith('match = "wait"\nunless = "hi"', 'wait')).toBe('blocked');
    expect(stateWith('match = "wait"\nunless.screen = "hi"', 'wait')).toBe('idle');
  });
});

describe('one file on top of another', () => {
  test.each([...TEXTS])('the file of %s loads unchanged as its own mend', (kind, text) => {
    expect(compile(kind, text)).toEqual(BUILT_IN.find((profile) => profile.kind === kind));
  });

  test('a mend changes, adds and removes single rules', () => {
    const { rules, boxes } = compile(
      'claude',
      '[rules]\ninterrupt-hint = "Working"\nlogin = "Log in"\nsurvey = false',
    );
    const others = claude.rules.filter(({ key }) => key !== 'survey');
    expect(rules).toEqual([
      expect.objectContaining({ name: 'login', state: 'blocked', match: /Log in/ }),
      ...others.map((rule) => (rule.key === 'interrupt-hint' ? { ...rule, match: /Working/ } : rule)),
    ]);
    expect(boxes).toEqual(claude.boxes);
  });

  test('a second agent has its own programs, and all else of the first', () => {
    expect(compile('mine', 'extends = "claude"\n[process]\nnames = ["mytool"]')).toEqual({
      ...claude,
      kind: 'mine',
      tested: [],
      label: 'mine',
      process: { names: ['mytool'] },
    });
  });

  test('a second agent takes a mend of the first, unless that is broken', () => {
    const pauseWith = (mend: string) =>
      compileAll({ mine: 'extends = "claude"', claude: mend }).profiles.map(fromStored).at(-1).input.pauseMs;
    expect(pauseWith('input.pause_ms = 7')).toBe(7);
    expect(pauseWith('input.pause_ms = 7\nnonsense = 1')).toBe(claude.input.pauseMs);
  });
});

test.each([
  ['\n\nlabel = ', /^line 3: /],
  ['', /^boxes: Describe its input box/],
  [
    '[boxes.main]\npromt = "> "',
    /boxes\.main\.prompt: This key is missing.*boxes\.main\.promt: There is no such key/,
  ],
  [`${PLAIN}\n[rules.x]\nmatch = '/(/'`, /^rules\.x\.match: Invalid regular expression/],
  [`${PLAIN}\n[rules.x]\nmatch = '/a/g'`, /^rules\.x\.match: The only flags/],
  [`${PLAIN}\n[rules.x]\nmatch = '^a+'`, /^rules\.x\.match: Put a regular expression between slashes/],
  [`${PLAIN}\n[rules.x]\nmatch = 'a'\nstate = "idle"`, /^rules\.x\.state: /],
  [`${PLAIN}\n[rules.idle]\nmatch = 'Ready'`, /^rules\.idle: No rule gives idle/],
  [`${PLAIN}\n[endings]\ndone = 'a'`, /^endings\.done: Name it failed, /],
  [`${PLAIN}\n[input]\nsubmit_key = "Ctrl-C"`, /^input\.submit_key: Write Enter, /],
  [`${PLAIN}\n[input]\nmax_paste = "99 rows"`, /^input\.max_paste\.0: Write a size such as/],
  [`${PLAIN}\n[widgets.x]\nmatch = "a"\nonly = "last"`, /^widgets\.x\.only\.0: Write any of at_box, /],
  [`${PLAIN}\n[rules.x]\nmatch = "a"\nunless.foot = "b"`, /^rules\.x\.unless\.foot: /],
  ['extends = "gemini"\nboxes.guter = " "', /^boxes\.guter: There is no such key$/],
  ['extends = "clod"', /^extends: Write one of claude, /],
  ['extends = "bad"', /^extends: bad extends bad, which is a circle/],
])('a mistake is named, and spoils no other file: %#', (bad, cause) => {
  const { profiles, faults } = compileAll({ bad, mytool: PLAIN });
  expect(faults).toEqual({ bad: expect.stringMatching(cause) });
  expect(profiles).toMatchObject([{ kind: 'mytool' }]);
});

describe('a pattern that would never finish', () => {
  const endless = `${'a'.repeat(60)}!`;

  test.each(['/^(a+)+$/', '/^(?=(a|a?)+\\1$)/'])(
    '%s is stopped and named, and no screen is trusted after it',
    (slow) => {
      const profile = load(`${PLAIN}\n[rules.slow_one]\nmatch = '${slow}'`);
      expect(classifyAs(profile, boxed('>', 'b')).state).toBe('idle');
      expect(classifyAs(profile, boxed('>', endless))).toMatchObject({
        state: 'unknown',
        rule: 'bad-profile',
      });
      expect(profile.limit.fault).toMatch(/^rules\.slow_one\.match: A pattern takes too long/);
      expect(classifyAs(profile, boxed('>', 'b')).state).toBe('unknown');
    },
  );

  test('is stopped wherever it is used', () => {
    const { process, limit } = load(PLAIN.replace('names = ["mytool"]', "command = '/^(a+)+$/'"));
    expect('aaa'.replace(process.command, 'b')).toBe('b');
    expect(process.command.test(endless)).toBe(false);
    expect(limit.fault).toMatch(/^process\.command: /);
  });
});
