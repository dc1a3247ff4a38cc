import type { Turn } from './agent.ts';

// What an agent can make of a prompt. A play yields the milliseconds that pass before it goes on.

export const MINUTE = 60_000;
export const FOR_EVER = Infinity;
const OVERLOADED = 'API Error: 529 overloaded';
const LIMIT_MS = 10 * MINUTE;

export type Play = (turn: Turn) => Generator<number>;

function* answers(turn: Turn, ending = '.') {
  turn.callTool();
  yield 2000;
  turn.record({ is: 'progress' });
  turn.say(ending);
  turn.answer();
}

const fails = (failure: string, words: string) =>
  function* (turn: Turn) {
    yield 1000;
    turn.fail(failure, words);
  };

const meetsLimit = (forMs: number) =>
  function* (turn: Turn) {
    yield 1000;
    turn.meetLimit(forMs);
  };

/** It says that it will report, and rests. */
function* leaves(turn: Turn, kind: 'shell' | 'subagent' | 'goal', process?: 'tests' | 'server') {
  turn.callTool();
  yield 1000;
  turn.startTask(kind, process);
  yield 1000;
  turn.say();
  turn.rest('background');
}

const waitsFor = (kind: 'shell' | 'subagent' | 'goal') =>
  function* (turn: Turn) {
    yield* leaves(turn, kind, kind === 'shell' ? 'tests' : undefined);
    yield 40_000;
    if (kind !== 'goal') turn.endTask();
    yield turn.wakesAfterMs;
    yield* turn.goOn();
    turn.record({ is: 'report', kind: 'new', tasks: [turn.taskId] });
    yield 1000;
    if (kind === 'goal') turn.endTask('done');
    yield* answers(turn);
  };

export const PLAYS = {
  answers,
  asks: (turn) => answers(turn, '?'),
  *'quotes an error'(turn) {
    yield* answers(turn);
    if (turn.habits.transcript === 'whole' && turn.habits.recordLagMs < 1000)
      turn.draw(OVERLOADED, { outcome: 'failed' });
  },
  *'lays out its answer late'(turn) {
    yield 1000;
    turn.say();
    turn.looks = 'idle';
    yield 700;
    turn.say();
    turn.answer();
  },
  *'looks idle in mid-turn'(turn) {
    turn.callTool();
    yield 1000;
    if (turn.isRecorded) turn.looks = 'idle';
    yield turn.habits.transcript === 'whole' ? MINUTE : 6000;
    turn.looks = 'busy';
    yield* answers(turn);
  },
  *'streams out of view'(turn) {
    if (!turn.habits.countsReplies) return yield* answers(turn);
    yield 1000;
    turn.looks = 'headless';
    turn.say();
    yield 5000;
    turn.answer();
  },
  *'is sent on by a stop hook'(turn) {
    yield 1000;
    turn.say();
    turn.record({ is: 'end', kind: 'answered', text: '' });
    yield 20_000;
    turn.record({ is: 'retry', text: '' });
    yield* answers(turn);
  },
  *'is sent on for a moment'(turn) {
    // Nothing tells a record that lags by seconds from a screen that draws an answer in its own way.
    if (turn.habits.recordLagMs >= 1000) return yield* answers(turn);
    yield 1000;
    turn.say();
    turn.record({ is: 'end', kind: 'answered', text: '' });
    yield 800;
    turn.record({ is: 'retry', text: '' });
    turn.say();
    turn.answer();
  },
  *'runs long tests'(turn) {
    turn.callTool();
    turn.spawn('tests');
    yield 4 * MINUTE;
    turn.spawn(undefined);
    yield* answers(turn);
  },
  *'asks permission'(turn) {
    turn.callTool();
    yield 1000;
    turn.state = 'dialog';
    yield 40_000;
    turn.state = 'working';
    yield 30_000;
    yield* answers(turn);
  },

  'runs tests in the background': waitsFor('shell'),
  'starts a subagent': waitsFor('subagent'),
  'pursues a goal': waitsFor('goal'),
  *'loses its subagent'(turn) {
    if (turn.habits.transcript !== 'whole') return yield* answers(turn);
    yield* leaves(turn, 'subagent');
    yield 20_000;
    turn.dropTask();
    turn.end({ outcome: 'unknown' });
  },
  *'leaves a watcher'(turn) {
    yield* leaves(turn, 'shell', 'tests');
    turn.stall = 'background';
    yield FOR_EVER;
  },
  *'starts a server'(turn) {
    if (turn.habits.transcript !== 'whole') return yield* answers(turn);
    yield* leaves(turn, 'shell', 'server');
    turn.end({ outcome: 'answered' });
  },

  *retries(turn) {
    yield 1000;
    turn.breakOff();
    turn.record({ is: 'retry', text: OVERLOADED });
    yield 20_000;
    yield* answers(turn);
  },
  *'retries unannounced'(turn) {
    yield 1000;
    turn.record({ is: 'end', kind: 'failed', text: OVERLOADED });
    turn.looks = 'idle';
    yield 700;
    turn.looks = 'busy';
    yield* answers(turn);
  },
  *'takes up failed work'(turn) {
    yield 1000;
    turn.fail('transient', OVERLOADED);
    yield 20_000;
    yield* turn.goOn();
    yield 20_000;
    yield* answers(turn);
  },
  *'sits out a limit'(turn) {
    yield 1000;
    turn.meetLimit(LIMIT_MS, { resumes: true });
    yield LIMIT_MS + 2 * MINUTE;
    yield* turn.goOn();
    yield* answers(turn);
  },
  *'sleeps through its reset'(turn) {
    yield 1000;
    turn.meetLimit(LIMIT_MS, { resumes: true });
    yield LIMIT_MS + 2 * MINUTE;
    turn.end({ outcome: 'failed', failure: 'usage-limit' });
  },

  'meets a limit': meetsLimit(LIMIT_MS),
  'meets a weekly limit': meetsLimit(48 * 60 * MINUTE),
  *'meets a limit that reads as a 429'(turn) {
    yield 1000;
    if (turn.habits.transcript !== 'whole' || turn.habits.recordLagMs >= 1000)
      return turn.meetLimit(LIMIT_MS);
    turn.resetsAt = Date.now() + LIMIT_MS;
    turn.draw('API Error: 429', { outcome: 'failed' });
    turn.record({ is: 'end', kind: 'failed', text: '429', failure: 'usage-limit', resetsAt: turn.resetsAt });
    turn.end({ outcome: 'failed', failure: 'usage-limit' });
  },
  *'wraps up near its limit'(turn) {
    yield 1000;
    turn.draw('Approaching your usage limit', { outcome: 'failed', failure: 'usage-limit', anywhere: true });
    turn.say();
    turn.rest('working');
    turn.end({ outcome: 'failed', failure: 'usage-limit' });
  },
  'meets a 529': fails('transient', OVERLOADED),
  'is logged out': fails('auth', 'API Error: 401 unauthorized'),
  'fills its context': fails('context', 'The prompt is too long'),
  *'retries in vain'(turn) {
    yield 1000;
    if (!turn.isRecorded) return turn.fail('transient', OVERLOADED);
    turn.record({ is: 'retry', text: OVERLOADED });
    turn.isUnmarked = true;
    turn.end({ outcome: 'failed', failure: 'transient' });
  },
  *'is cut'(turn) {
    yield 1000;
    turn.say();
    turn.fail('cut', 'The reply reached its output limit');
  },
  *'says nothing'(turn) {
    yield 1000;
    turn.rest('working');
    turn.end({ outcome: 'failed', failure: 'empty' });
  },
  *'is refused by a hook'(turn) {
    yield 1000;
    turn.draw('Blocked by a hook');
    turn.end({ outcome: 'failed', failure: 'other' });
  },
  *'stops with no sign'(turn) {
    turn.callTool();
    yield 1000;
    if (turn.habits.transcript === 'whole') turn.record({ is: 'end', kind: 'unknown', text: 'pause_turn' });
    turn.end({ outcome: turn.habits.transcript === 'late' ? 'interrupted' : 'unknown' });
  },
  *hangs(turn) {
    turn.stall = 'model';
    yield FOR_EVER;
  },
  *'hangs, and ignores its keys'(turn) {
    turn.stall = 'model';
    turn.isDeaf = true;
    yield FOR_EVER;
  },
  *'hangs in a tool'(turn) {
    turn.callTool();
    turn.spawn('stuck');
    turn.stall = 'tool';
    yield FOR_EVER;
  },
  *crashes(turn) {
    turn.callTool();
    yield 1000;
    turn.agent.exit();
  },
} satisfies Record<string, Play>;

export type PlayName = keyof typeof PLAYS;

/** A slash command starts no turn. */
export function* command(turn: Turn) {
  yield 0;
  turn.end({ outcome: 'answered' });
}
