import { expect, test } from 'vitest';
import { classify } from '../rig/profiles.ts';
import { drawn, echoesOf } from './frames.ts';

const FOOTER = ['  Auto · 4%', '  ~/shop · main'];
const TALK = ['', '', '  Tidy the imports', '  in cart.ts.', '', '', '  Done.', '', ''];
const bare = (...rows: string[]) => ['', ...rows, '', '', ...FOOTER];
const blocks = (...rows: string[]) => [` ${'▄'.repeat(40)}`, ...rows, ` ${'▀'.repeat(40)}`, ...FOOTER];
const framed = (title: string, ...rows: string[]) => [
  ` ┌${title.padEnd(40, '─')}┐`,
  ...rows.map((row) => ` │ ${row.padEnd(39)}│`),
  ` └${'─'.repeat(40)}┘`,
];
const read = (...rows: string[]) => classify(drawn('cursor-agent', [...TALK, ...rows]));

test.each([
  ['no edges', bare('  → Add a follow-up')],
  ['block edges', blocks('  → Plan, search, build anything')],
  ['a frame', [...framed('', '→ Add a follow-up'), ...FOOTER]],
  ['a quoted prompt above', ['  → step one', '', ...bare('  → Add a follow-up')]],
  ['a quoted spinner above', ['  ⠠⠛ Working', '', ...bare('  → Add a follow-up')]],
])('an empty box with %s is idle', (_, rows) => {
  expect(read(...rows)).toMatchObject({ state: 'idle', draft: '' });
});

test('a draft keeps its blank rows and its own arrows', () => {
  expect(read(...bare('  → one', '', '    → two'))).toMatchObject({
    state: 'draft',
    draft: 'one\n\n→ two',
    draftClipped: false,
  });
});

test('six rows may hide more', () => {
  expect(read(...blocks('  → a', ...Array(5).fill('    b'))).draftClipped).toBe(true);
});

test('text that was sent and stays in the box is both an echo and a draft', () => {
  const reading = read(' ⠠⠛ Working', '    Tip: a hint', ...blocks('  → Tidy the imports in cart.ts.'));
  expect(reading).toMatchObject({ state: 'busy', draft: 'Tidy the imports in cart.ts.' });
  expect(echoesOf(reading)).toEqual(['Tidy the imports\nin cart.ts.', 'Done.']);
});

test('follow-ups are the queue and no part of the history', () => {
  const followUps = framed(
    '─ follow-ups ',
    '○ First, which',
    '  wraps.',
    '○ Second.',
    'enter steer · esc cancel',
  );
  const reading = read(
    ...followUps,
    '',
    ' ⠘⠣ Thinking',
    '',
    ...bare('  → Add a follow-up      ctrl+c to stop'),
  );
  expect(reading).toMatchObject({ state: 'busy', draft: '', queue: ['First, which\nwraps.', 'Second.'] });
  expect(reading.history.at(-1)?.text).toBe('Done.');
});

test.each([
  ['a framed dialog', framed('', 'Run this MCP tool?', ' → Run (y) (enter)', '   Skip (esc or n)')],
  ['a bare dialog', [' Ready to build?', '  → Yes (y)', '    No (n or esc)']],
  ['a box that takes an answer', bare('  → Tell the agent what to do instead')],
  ['a menu', ['', '  → /mo', '', '   → /model   Pick a model']],
])('%s is blocked', (_, rows) => {
  expect(read(...rows).state).toBe('blocked');
});

test('the box that it leaves behind is not idle', () => {
  expect(
    read(...blocks('  → Add a follow-up'), '', '  To resume this session: agent --resume=1', '$').state,
  ).toBe('exited');
});

test.each([
  [['  Auto · 4%'], true],
  [['  Auto · 4%            Run Everything'], undefined],
  [['  ▶︎ Auto-run all commands (shift+tab to turn off)', '', '  Auto · 4%'], undefined],
  [['  Auto · 4%', '  ~/Run Everything'], true],
])('with the footer %j, that its queue key is unsafe is %s', (footer, isUnsafe) => {
  const reading = read('  Run Everything', '', ' ⠠⠛ Working', '', '  → Add a follow-up', '', '', ...footer);
  expect([reading.state, reading.queueUnsafe]).toEqual(['busy', isUnsafe]);
});
