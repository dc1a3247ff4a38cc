import { expect, test } from 'vitest';
import type { State } from '../../../src/agents/reading.ts';
import { screenMatchOf } from '../../../src/fleet/transcripts/screen-match.ts';
import { type Candidate, ownersOf } from '../../../src/fleet/transcripts/sessions.ts';
import { lettersOf } from '../../../src/system/text.ts';

const NOW = 1_000_000;
const TOGETHER = [{ cwd: '/shop', startedAt: 0 }];

/** `turns` alternate between a prompt and its answer. */
function session(turns: string[], more = {}) {
  const entries = turns.map((text, index) => ({ is: index % 2 ? 'words' : 'prompt', text, at: 1 }));
  return { cwd: '/shop', openedAt: 2000, saidAt: 500_000, entries: entries.reverse(), ...more };
}

function owners(
  screen: string,
  state: State,
  others: Candidate[] | undefined,
  ...sessions: ReturnType<typeof session>[]
) {
  const facts = sessions.map((each, index) => ({
    ...each,
    path: `${index}`,
    match: screenMatchOf(each.entries, lettersOf(screen)),
  }));
  return [
    ...ownersOf({ cwd: '/shop', startedAt: 0, state, now: NOW, opensAtStart: true }, facts, others).values(),
  ];
}

test('an agent with no neighbour owns what was just written, whatever its screen shows', () => {
  expect(owners('', 'idle', [], session(['go'], { saidAt: NOW - 100 }))).toEqual(['own']);
});

test('but not what a neighbour wrote before it exited', () => {
  const [theirs, ours] = [session(['go', 'Done.'], { saidAt: 600_000 }), session(['lint', 'Clean.'])];
  expect(owners('> go', 'idle', [], theirs)).toEqual(['unsure']);
  expect(owners('> lint Clean. > go', 'idle', [], theirs, ours)).toEqual(['unsure', 'own']);
});

test('of two sessions with one stock answer, the later is its own only if it follows the other', () => {
  const later = (openedAt: number) => session(['go', 'Done.'], { openedAt, saidAt: 700_000 });
  expect(owners('Done.', 'idle', [], session(['lint', 'Done.']), later(600_000))).toEqual(['unsure', 'own']);
  expect(owners('Done.', 'idle', [], session(['lint', 'Done.']), later(400_000))).toEqual([
    'unsure',
    'unsure',
  ]);
});

test('with no list of processes, an agent is not taken to be alone', () => {
  expect(owners('', 'busy', undefined, session(['go'], { saidAt: NOW }))).toEqual(['unsure']);
});

test('two that started apart are told apart by when their sessions opened', () => {
  const others = [{ cwd: '/shop', startedAt: 5000 }];
  expect(owners('> go', 'busy', others, session([]), session(['go'], { openedAt: 7000 }))).toEqual([
    'own',
    'other',
  ]);
});

test('a session that opened while two were starting may be either’s', () => {
  expect(owners('> go', 'busy', [{ cwd: '/shop', startedAt: 1000 }], session(['go']))).toEqual(['unsure']);
});

test('the echo of an unanswered prompt shows no owner', () => {
  const sessions = [session(['hi', 'Hello.']), session(['hi', 'Hello.', 'go'])];
  expect(owners('> hi Hello. > go', 'idle', TOGETHER, ...sessions)).toEqual(['unsure', 'unsure']);
});

test('a pane that shows one session’s last turn owns that one, through Markdown and wrapping', () => {
  const sessions = [session(['lint', '**All** `clean`.']), session(['test', '**All** `clean`.', 'go'])];
  expect(owners('> lint\n• All\n  clean.\n> go', 'busy', TOGETHER, ...sessions)).toEqual(['own', 'other']);
});

test('a session that opened after its last turn may be its own new one', () => {
  const sessions = [session(['lint', 'Clean.']), session(['go'], { openedAt: 600_000 })];
  expect(owners('> lint Clean. > go', 'busy', TOGETHER, ...sessions)).toEqual(['own', 'unsure']);
});

test('a pane that has been cleared has left the session that it opened', () => {
  expect(owners('Welcome', 'idle', [{ cwd: '/shop', startedAt: 5000 }], session(['lint', 'Clean.']))).toEqual(
    ['unsure'],
  );
});

test('a title counts only where no other session has it', () => {
  const titled = (...has: boolean[]) =>
    has.map((hasTitle) => session(['go'], { hasTitle, openedAt: undefined }));
  expect(owners('', 'busy', TOGETHER, ...titled(true, false))).toEqual(['own', 'other']);
  expect(owners('', 'busy', TOGETHER, ...titled(true, true))).toEqual(['unsure', 'unsure']);
});

test('a session in a neighbour’s folder is that neighbour’s, and one in nobody’s may be ours', () => {
  const sessions = ['/web', '/worktree'].map((cwd) => session(['go'], { cwd, saidAt: NOW }));
  expect(owners('> go', 'busy', [{ cwd: '/web', startedAt: 0 }], ...sessions)).toEqual(['other', 'unsure']);
});
