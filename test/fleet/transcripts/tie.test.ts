import { expect, test } from 'vitest';
import type { State } from '../../../src/agents/reading.ts';
import type { TranscriptEntry } from '../../../src/agents/transcripts/format.ts';
import { fitOf, lettersOf } from '../../../src/fleet/transcripts/fit.ts';
import { type Rival, tiesOf } from '../../../src/fleet/transcripts/tie.ts';

const NOW = 1_000_000;
const TOGETHER = [{ cwd: '/shop', startedAt: 0 }];

/** `turns` alternate between a prompt and its answer. */
function session(turns: string[], more = {}) {
  const entries = turns.map(
    (text, index): TranscriptEntry => ({ by: index % 2 ? 'agent' : 'user', text, at: 1 }),
  );
  return { cwd: '/shop', openedAt: 2000, saidAt: 500_000, entries: entries.reverse(), ...more };
}

function ties(
  screen: string,
  state: State,
  rivals: Rival[] | undefined,
  ...sessions: ReturnType<typeof session>[]
) {
  const facts = sessions.map((each, index) => ({
    ...each,
    path: `${index}`,
    fit: fitOf(each.entries, lettersOf(screen)),
  }));
  return [
    ...tiesOf({ cwd: '/shop', startedAt: 0, state, now: NOW, opensAtStart: true }, facts, rivals).values(),
  ];
}

test('an agent with no rival owns what was just written, whatever its screen shows', () => {
  expect(ties('', 'idle', [], session(['go'], { saidAt: NOW - 100 }))).toEqual(['own']);
});

test('but not what a rival wrote before it exited', () => {
  const [theirs, ours] = [session(['go', 'Done.'], { saidAt: 600_000 }), session(['lint', 'Clean.'])];
  expect(ties('> go', 'idle', [], theirs)).toEqual(['unsure']);
  expect(ties('> lint Clean. > go', 'idle', [], theirs, ours)).toEqual(['unsure', 'own']);
});

test('of two sessions with one stock answer, the later is its own only if it follows the other', () => {
  const later = (openedAt: number) => session(['go', 'Done.'], { openedAt, saidAt: 700_000 });
  expect(ties('Done.', 'idle', [], session(['lint', 'Done.']), later(600_000))).toEqual(['unsure', 'own']);
  expect(ties('Done.', 'idle', [], session(['lint', 'Done.']), later(400_000))).toEqual(['unsure', 'unsure']);
});

test('with no list of processes, an agent is not taken to be alone', () => {
  expect(ties('', 'busy', undefined, session(['go'], { saidAt: NOW }))).toEqual(['unsure']);
});

test('two that started apart are tied by when their sessions opened', () => {
  const rivals = [{ cwd: '/shop', startedAt: 5000 }];
  expect(ties('> go', 'busy', rivals, session([]), session(['go'], { openedAt: 7000 }))).toEqual([
    'own',
    'other',
  ]);
});

test('a session that opened while two were starting may be either’s', () => {
  expect(ties('> go', 'busy', [{ cwd: '/shop', startedAt: 1000 }], session(['go']))).toEqual(['unsure']);
});

test('the echo of an unanswered prompt ties nothing', () => {
  const sessions = [session(['hi', 'Hello.']), session(['hi', 'Hello.', 'go'])];
  expect(ties('> hi Hello. > go', 'idle', TOGETHER, ...sessions)).toEqual(['unsure', 'unsure']);
});

test('a pane that shows one session’s last turn owns that one, through Markdown and wrapping', () => {
  const sessions = [session(['lint', '**All** `clean`.']), session(['test', '**All** `clean`.', 'go'])];
  expect(ties('> lint\n• All\n  clean.\n> go', 'busy', TOGETHER, ...sessions)).toEqual(['own', 'other']);
});

test('a session that opened after its last turn may be its own new one', () => {
  const sessions = [session(['lint', 'Clean.']), session(['go'], { openedAt: 600_000 })];
  expect(ties('> lint Clean. > go', 'busy', TOGETHER, ...sessions)).toEqual(['own', 'unsure']);
});

test('a pane that has been cleared has left the session that it opened', () => {
  expect(ties('Welcome', 'idle', [{ cwd: '/shop', startedAt: 5000 }], session(['lint', 'Clean.']))).toEqual([
    'unsure',
  ]);
});

test('a title ties only where no other session has it', () => {
  const titled = (...has: boolean[]) =>
    has.map((hasTitle) => session(['go'], { hasTitle, openedAt: undefined }));
  expect(ties('', 'busy', TOGETHER, ...titled(true, false))).toEqual(['own', 'other']);
  expect(ties('', 'busy', TOGETHER, ...titled(true, true))).toEqual(['unsure', 'unsure']);
});

test('a session in a rival’s folder is that rival’s, and one in nobody’s may be ours', () => {
  const sessions = ['/web', '/worktree'].map((cwd) => session(['go'], { cwd, saidAt: NOW }));
  expect(ties('> go', 'busy', [{ cwd: '/web', startedAt: 0 }], ...sessions)).toEqual(['other', 'unsure']);
});
