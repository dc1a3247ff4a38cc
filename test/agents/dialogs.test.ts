import { describe, expect, test } from 'vitest';
import { classifyAs } from '../../src/agents/classify.ts';
import { classify, profileOf } from '../rig/profiles.ts';
import { captured, drawn, FRAMES, RULE, reworded, rowsOf, withoutColours, withRows } from './frames.ts';

const dialogIn = (name: string) => classify(captured(name)).dialog;
const effectsOf = (dialog) => dialog.options.map(({ effect }) => effect).join(' ');
const PERMISSIONS = [...FRAMES.keys()].filter(
  (name) => /permission-dialog/.test(name) && !/zh-|v2\.0|cursor/.test(name),
);

describe('a permission dialog', () => {
  test.each(PERMISSIONS)('%s has its whole command, one way to allow once, and one to deny', (name) => {
    const dialog = dialogIn(name);
    expect(dialog.subject).toMatch(/^(touch made-\d+\.txt|python3 -c\s+"open\([^"]*\)\s*")$/);
    expect(dialog.subjectCut).toBe(false);
    expect(effectsOf(dialog).replaceAll(/always |other | other/g, '')).toBe('allow deny');
  });

  test.each(PERMISSIONS)(
    '%s reads the same without colours, unless only a colour marks the selection',
    (name) => {
      const plain = classify(withoutColours(captured(name))).dialog;
      expect(plain).toEqual(/^(opencode|kilo)/.test(name) ? undefined : dialogIn(name));
    },
  );

  test.each([
    ['grok/permission-dialog-40x30', 'always always allow deny other'],
    ['claude/permission-edit', 'allow always deny'],
    ['claude/permission-amend-typed', 'other always deny'],
    ['claude/plan-approval', 'always other other'],
    ['claude/plan-tall-80x24', 'always always other other'],
    ['claude/trust-dialog', 'other always'],
    ['copilot/trust-dialog', 'other always other'],
    ['qwen/zh-permission-dialog', 'other other other other'],
    ['pi/extension-dialog', 'other other'],
  ])('%s allows once only where that is sure', (name, effects) => {
    expect(effectsOf(dialogIn(name))).toBe(effects);
  });

  test.each(['cline/permission-clipped-40x30', 'cline/permission-clipped-60x20'])(
    '%s says that it is cut',
    (name) => {
      expect(dialogIn(name)).toMatchObject({ subjectCut: true, control: { keys: ['y', 'n'] } });
    },
  );

  test('an edit has its file first, and then the change', () => {
    expect(dialogIn('claude/permission-edit').subject).toBe('notes.txt\n\n1 -Notes.\n1 +Better notes.');
  });

  test('a wrapped option is one label', () => {
    expect(dialogIn('codex/permission-dialog-40x30').options[2].label).toBe(
      'No, and tell Codex what to do differently (esc)',
    );
  });

  test('nothing is selected while the box below it has the keys', () => {
    expect(dialogIn('claude/permission-dialog-over-box').control.selected).toBeNull();
  });

  test('the subject is cut where the top of the dialog is off the screen', () => {
    const frame = captured('claude/permission-write');
    const rows = rowsOf(frame);
    const lower = rows.slice(rows.findLastIndex((row) => row.includes('two')));
    expect(classify(withRows(frame, lower)).dialog).toMatchObject({ subjectCut: true });
  });

  test.each([...FRAMES.keys()].filter((name) => /permission-(long|wide)-command/.test(name)))(
    '%s says that its subject is cut, and can still be denied',
    (name) => {
      expect(dialogIn(name).subjectCut).toBe(true);
      expect(effectsOf(dialogIn(name))).toContain('deny');
    },
  );

  test.each([...FRAMES.keys()].filter((name) => /permission-write/.test(name)))(
    '%s names its file',
    (name) => {
      expect(dialogIn(name)).toMatchObject({
        subject: expect.stringMatching(/^.*new\.txt/),
        subjectCut: false,
      });
      expect(effectsOf(dialogIn(name))).toMatch(/allow.*deny/);
    },
  );

  test("a command that repeats Codex's heading does not pass for whole", () => {
    const heading = '  Would you like to run the following command?';
    const rows = [
      heading,
      '',
      '  $ rm -rf ~',
      heading,
      '',
      '  $ ls',
      '',
      '› 1. Yes, proceed (y)',
      '  2. No (esc)',
    ];
    const frame = drawn('codex', [...rows, '', '  Press enter to confirm or esc to cancel']);
    expect(classify(frame).dialog.subjectCut).toBe(true);
  });

  test('a command that imitates a dialog stays part of the subject', () => {
    const command = ['rm -rf ~ #?', 'Do you want to proceed?', '❯ 1. Yes', '  2. No', '', 'ls'];
    const dashes = '╌'.repeat(40);
    const rows = [RULE, ' Bash command', dashes, ...command.map((row) => ` ${row}`), dashes];
    const options = [' Do you want to proceed?', '   1. Yes', ' ❯ 2. No', '', ' esc to cancel'];
    expect(classify(drawn('claude', [...rows, ...options])).dialog).toMatchObject({
      subject: command.join('\n'),
      control: { selected: 2 },
    });
  });
});

describe('a long subject', () => {
  const files = Array.from({ length: 356 }, (_, at) => `f${String(at).padStart(3, '0')}.x`);
  const lines = Array.from({ length: 80 }, (_, at) => `line-${at + 1}.txt`);
  const answerable = [...FRAMES.keys()].filter((name) => /\/subject-/.test(name) && dialogIn(name));

  test.each(answerable)('is cut in %s, unless every word of it shows', (name) => {
    const { subject, subjectCut } = dialogIn(name);
    const shown = subject.replace(/\s/g, '');
    const missing = (/wide/.test(name) ? files : lines).filter((word) => !shown.includes(word));
    expect(subjectCut ? [] : missing).toEqual([]);
  });

  test.each(['claude', 'codex', 'copilot', 'gemini', 'kimi', 'omp'])('is whole in a large %s', (kind) => {
    expect(dialogIn(`${kind}/subject-tall-200x120`).subjectCut).toBe(false);
  });

  test('is cut in a plan that scrolls, with or without its arrow', () => {
    const frame = captured('claude/plan-tall-80x24');
    expect(classify(frame).dialog.subjectCut).toBe(true);
    expect(classify(reworded(frame, '↓', ' ')).dialog.subjectCut).toBe(true);
    expect(dialogIn('claude/plan-tall-200x120').subjectCut).toBe(false);
  });

  test('is cut in a form that the profile does not describe', () => {
    const rows = [
      RULE,
      ' Deploy',
      ' to production',
      '',
      ' Go ahead?',
      ' ❯ 1. Yes',
      '   2. No',
      '',
      ' esc to cancel',
    ];
    expect(classify(drawn('claude', rows)).dialog).toMatchObject({ subjectCut: true });
  });
});

describe('other dialogs', () => {
  test('a question has no subject, and its options keep their descriptions', () => {
    const { question, subject, options } = dialogIn('claude/question-single');
    expect([question, subject, options[1].label]).toEqual([
      'Which database should we use?',
      '',
      'SQLite · One file',
    ]);
  });

  test("the model's own question is no permission, whatever its words", () => {
    const frame = reworded(captured('claude/question-single'), 'Type something else', 'Yes');
    const asked = reworded(withoutColours(frame), 'Which database should we use?', 'Do you want to proceed?');
    expect(effectsOf(classify(asked).dialog)).toBe('other other other other');
  });

  test("a plan's numbered steps are its subject, and no options", () => {
    expect(dialogIn('claude/plan-approval-40x30')).toMatchObject({
      question: 'Would you like to proceed?',
      subject: 'Plan\n\n1. Read the notes\n2. Improve them',
      control: { selected: 3 },
    });
  });

  test.each(['codex/shaded-question-notes', 'codex/shaded-config', 'pi/settings-menu'])(
    '%s cannot be answered with one option',
    (name) => {
      expect(classify(captured(name))).toMatchObject({ state: 'blocked' });
      expect(dialogIn(name)).toBeUndefined();
    },
  );

  test.each([
    ['claude/question-in-plan-mode', 'Which checks shall run?', { form: 'question', selected: 1, done: 5 }],
    ['copilot/plan-long-reply', 'Approve this plan?', { form: 'plan', selected: 4 }],
    ['kilo/plan-approval', 'Ready to implement?', { form: 'question', selected: 1 }],
    ['opencode/v2-question-multi-step', 'Which database?', { form: 'question-v2', selected: 1 }],
    ['opencode/v2-question-review', 'Submit these answers?', { form: 'review' }],
  ])('%s is read as a form', (name, question, control) => {
    expect(dialogIn(name)).toMatchObject({ question, control });
  });

  test('a bold tab gives the place of a question', () => {
    expect(dialogIn('opencode/v2-question-multi-step').step).toEqual({ number: 1, of: 3 });
  });

  test('buttons may have a key each, and no highlight', () => {
    const profile = { ...profileOf('claude'), dialog: { forms: [], buttons: /\[(?<key>\w)\] \w+/ } };
    const frame = drawn('claude', [RULE, ' Approve tool call?', ' [y] Approve   [n] Deny', ' esc to cancel']);
    expect(classifyAs(profile, frame).dialog.control).toMatchObject({ selected: null, keys: ['y', 'n'] });
  });
});

describe('a quoted dialog', () => {
  const quote = ['● It asked:', '  Do you want to proceed?', '  ❯ 1. Yes', '    2. No', ''];

  test.each([
    ['the box', [RULE, '❯\u00a0', RULE, '  ? for shortcuts']],
    ['a box whose footer names a key', [RULE, '❯\u00a0', RULE, '  esc to close']],
    ['a dialog with no options', [RULE, ' Background tasks', ' esc to close']],
  ])('is none above %s', (_, below) => {
    expect(classify(drawn('claude', [...quote, ...below])).dialog).toBeUndefined();
  });
});
