import type { State } from '../../src/agents/reading.ts';
import { REASON_WORDS, type Reason } from '../../src/delivery/cause.ts';
import type { Status } from '../../src/delivery/progress.ts';
import { replyExitCode } from '../../src/delivery/reply.ts';
import { STATUS_STYLES } from '../../src/delivery/wording.ts';
import { stateStyle } from '../../src/fleet/agent.ts';
import type { News } from '../../src/ledger/posts.ts';
import type { End } from '../../src/ledger/started.ts';
import { MAX_FOLLOW_UPS, WAITS } from '../../src/plans/recovery.ts';
import { formatAge } from '../../src/system/time.ts';
import type { FailureKind, Outcome, Wait } from '../../src/turns/turn.ts';
import { code, type Slots, tableOf } from './markdown.ts';
import { allSources } from './source.ts';

// The meaning of each fixed word. The keys are the source's own types, so a new word does not compile without one.

const STATES: Record<State, string> = {
  idle: 'an empty input box, and no work',
  busy: 'a turn in progress, on the screen or in the transcript',
  draft: 'unsent text or an attachment in the box. It is `stuck` once it has not changed for 10 s',
  scrolled: "tmux's copy mode, a transcript view, another thread, a filter or a search box",
  blocked: 'a dialog, a menu, a focused shell, an open editor, a usage limit or a compaction',
  starting: 'it is not ready yet',
  exited: 'it has gone. It stays listed for 24 hours',
  unknown: 'a screen that readback does not recognise',
};

const STATUSES: Record<Status, string> = {
  delivered: 'The agent took the text. It may not have answered or obeyed.',
  sending: 'A process is working on it.',
  pending: "The key was pressed once, and the text shows in a busy agent's own queue (in Cursor, its box).",
  inbox: 'It was not submitted, as far as readback saw. With `typed: true`, the text may be in the box.',
  unconfirmed: 'A key may have been pressed, and nothing proves the result.',
  cancelled:
    'readback will not type it. Text already in a box or queue stays there, and turns `delivered` if the agent takes it.',
};

/** Where the receipt's own sentence needs its particulars, or leaves out the remedy. */
const REASONS: Partial<Record<Reason, string>> = {
  scheduled: 'it waits for its `--at` time',
  after: 'it waits for the answers to other messages',
  held: 'a message that it waits for went wrong, or a turn of AGENT failed while it waited',
  clipped:
    'the pane has 12 rows or fewer, or under 40 columns, and cannot show the pasted text. Enlarge it, and `retry`',
};

const OUTCOMES: Record<Outcome, string> = {
  working: 'A turn is running, or something that it started has yet to report.',
  blocked: 'It waits at a dialog, or the agent is waiting out a usage limit.',
  answered: 'The agent has finished, and the answer is whole. Any check has passed.',
  failed:
    'It ended badly, and `failure` says how. It becomes `answered` if the work is taken up and finished.',
  interrupted: 'A person stopped the turn or refused its tool, and it ended there.',
  unknown: 'Neither a transcript nor the screen shows how it ended.',
};

const WAITING_FOR: Record<Wait, string> = {
  dialog: 'a person, to answer a dialog',
  'usage-limit': 'the end of a usage limit. `resumesAt` says when',
  background: 'a subagent, workflow, goal, wake-up or shell that the turn started',
  delegates: 'the briefs that the agent sent with `--report-back`',
  check: 'its `--check` to end',
  recovery: 'a follow-up. `resumesAt` says when',
};

/** What happened, and what `--recover` does besides a follow-up. */
const FAULTS: Record<FailureKind | 'stall', [string, string?]> = {
  'usage-limit': [
    'a quota is used up. A plain 429 is not one',
    'It waits for the reset, or 30 minutes if none is stated. An agent that says it will go on by itself gets three minutes to do so.',
  ],
  transient: ['a 429, a 5xx or a network error'],
  auth: ['the login was refused'],
  context: ['the context is full', "It first runs the agent's compact command."],
  cut: ['an output limit or a filter stopped the reply'],
  empty: ['the reply was empty'],
  exited: ['the agent exited', 'It first restarts the agent, if `start` started it and nobody quit it.'],
  check: ['the `--check` failed', "The follow-up has the end of the check's output."],
  question: [
    'with `--recover` and no check, the answer ended with a question twice',
    'After the first, it says that nobody is here, which grants nothing.',
  ],
  other: ['any other error'],
  stall: [
    'no failure: the work has stalled with no tool running',
    'It first interrupts the turn, but not in a tracked pane. A draft, a menu or queued messages put that off until they have gone.',
  ],
};

const ALARMS: Record<News['cause'], string> = {
  unconfirmed: 'a message turns `unconfirmed`',
  refused: "the agent's hook refuses a message",
  leftover: 'a message is stuck in the box of a pane that is too small to show it',
  overdue: 'a message is undelivered after `alarm_after`',
  deadline: 'a message is undelivered at its `--deadline`',
  expired: 'a message is undelivered after 24 hours, or untyped at its `--until`',
  held: 'a message is held',
  failed: 'a message was delivered, and its work failed. With `--recover`, only once readback gives up',
  unfinished: 'work that was sent with `--recover` ends `interrupted` or `unknown`',
  blocked: 'work has waited at a dialog for 10 minutes, or for `notify_after`',
  stalled: 'work has shown no progress for `stall_after`',
  due: 'a message is not answered at its `--due` time, unless its work failed',
  rounds: 'a message has led to 20 rounds of report-backs, and an agent tries another',
  stranded: 'a message is undelivered or being worked on, and its tmux server has been gone for 60 s',
  'plan-stuck': 'a plan is run again, and nothing in it can go',
  stuck: 'with `notify_after`: a draft has stood unchanged for that long',
  'plan-ended': 'every step of a plan is answered or cancelled',
  'disk-full': 'the ledger cannot be written, so nothing is typed',
  courier: 'the courier has died five times in a row',
  test: 'you run `alarms --test`',
};

const ENDS: Record<End, [string, string]> = {
  quit: ['exit status 0 or 130, `stop`, or its pane was closed', 'never'],
  crashed: ['any other exit', 'if it has work that was sent with `--recover`'],
  lost: ['tmux or the machine went down', 'if it has waiting mail, or a turn was cut off'],
  failed: ['a restart did not bring it back', 'never'],
};

const ERROR_CLASSES = { 1: 'Failure', 2: 'Refusal', 5: 'Unconfirmed' };

export const WORD_TABLES: Slots = {
  states: () =>
    table(['state', 'glyph', 'the pane shows'], STATES, (meaning, state) => [
      stateStyle({ state, stuck: false }).glyph,
      meaning,
    ]),
  statuses: () =>
    table(['status', 'glyph', 'exit', 'meaning'], STATUSES, (meaning, status) => [
      STATUS_STYLES[status].glyph,
      `${STATUS_STYLES[status].exitCode}`,
      meaning,
    ]),
  reasons: () =>
    table(['reason', 'meaning'], REASON_WORDS, (words, reason) => [REASONS[reason] ?? words('AGENT')]),
  outcomes: () =>
    table(['outcome', 'exit', 'meaning'], OUTCOMES, (meaning, outcome) => [
      `${replyExitCode({ status: 'delivered', outcome })}`,
      meaning,
    ]),
  waits: () => table(['`waitsFor`', 'the work waits for'], WAITING_FOR, (meaning) => [meaning]),
  failures: () =>
    table(['`failure`', 'what happened', 'follow-ups', 'besides'], FAULTS, ([what, besides = ''], fault) => [
      what,
      followUpsInWords(WAITS[fault]),
      besides,
    ]),
  alarms: () => table(['`cause`', 'when'], ALARMS, (meaning) => [meaning]),
  ends: () => table(['`ended`', 'what happened', 'the courier restarts it'], ENDS, (cells) => cells),
  errors: () => {
    const source = allSources().join('\n');
    const rows = Object.entries(ERROR_CLASSES).map(([exit, className]) => {
      const thrown = source.match(new RegExp(String.raw`(?<=new ${className}\(\s*')[a-z-]+`, 'g')) ?? [];
      return [exit, [...new Set(thrown)].sort().map(code).join(', ')];
    });
    return tableOf(['exit', '`error`'], rows);
  },
};

function table<Word extends string, Value>(
  columns: string[],
  words: Record<Word, Value>,
  cellsOf: (value: Value, word: Word) => string[],
): string {
  const entries = Object.entries(words) as [Word, Value][];
  return tableOf(
    columns,
    entries.map(([word, value]) => [code(word), ...cellsOf(value, word)]),
  );
}

function followUpsInWords(waits: number[] = []): string {
  if (new Set(waits).size > 1) return `after ${waits.map((ms) => formatAge(ms)).join(', ')}`;
  return waits.length === MAX_FOLLOW_UPS ? `up to ${waits.length}` : `${waits.length || 'none'}`;
}
