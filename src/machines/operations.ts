import type { ZodType } from 'zod';
import { refuseAgents } from './caller.ts';
import type { Context } from './context.ts';
import * as agents from './local/agents.ts';
import { explain } from './local/explain.ts';
import * as forwarded from './local/forwarded.ts';
import type { LearnRequest, Learnt } from './local/learning.ts';
import * as panes from './local/panes.ts';
import * as plans from './local/plans.ts';
import * as starting from './local/starting.ts';
import * as tracking from './local/tracking.ts';
import * as watching from './local/watching.ts';
import { interrupt } from './local/work.ts';
import type { CallOptions } from './protocol.ts';
import type { Shapes } from './remote/shapes.ts';

/** How an operation is treated when it is asked of a host. */
interface Manner {
  /** How long the host may stay silent. */
  silenceMs: number;
  /** The host refuses a caller that is an agent. */
  isForPeople?: boolean;
  /** A link that is lost once the request has left ends it as `Unconfirmed`. */
  pressesKeys?: boolean;
  /** It runs with the operator's terminal, and has no answer. */
  takesTerminal?: boolean;
}

export interface Operation<Request = never, Answer = unknown> extends Manner {
  run(context: Context, request: Request, options: CallOptions<Answer>): Promise<Answer>;
  /** What a host may answer. It is a function so that a local command never loads zod. */
  answer(shapes: Shapes): ZodType<Answer>;
}

const BRIEF: Manner = { silenceMs: 10_000 };
/** Longer than any send: its wait for the lease, the paste and the evidence. */
const SENDS: Manner = { silenceMs: 90_000 };
/** Longer than a large checkout, and the wait for an agent. */
const STARTS: Manner = { silenceMs: 300_000, pressesKeys: true };
const PRESSES: Manner = { ...SENDS, isForPeople: true, pressesKeys: true };

/**
 * All that can be asked of a machine. A row is all that an operation needs in order to work on a host. Its request
 * must be JSON, and names agents by `key`, `keys` or `target`, from which the host's name is taken off on the way.
 */
export const OPERATIONS = {
  list: operation(BRIEF, agents.list, (shapes) => shapes.listing),
  peek: operation(BRIEF, agents.peek, (shapes) => shapes.screen.array()),
  lastReply: operation(BRIEF, agents.lastReply, (shapes) => shapes.answer.nullable()),
  recentTurns: operation(BRIEF, agents.recentTurns, (shapes) => shapes.pastTurn.array()),
  rename: operation(BRIEF, agents.rename, (shapes) => shapes.named),
  forget: operation(BRIEF, agents.forget, (shapes) => shapes.named),
  wait: operation({ silenceMs: Infinity }, watching.wait, (shapes) => shapes.waited),
  watch: operation({ silenceMs: 4 * watching.HEARTBEAT_MS }, watching.watch, (shapes) => shapes.changes),

  start: operation(STARTS, starting.start, (shapes) => shapes.launched),
  restart: operation(STARTS, starting.restart, (shapes) => shapes.launched),
  stop: operation(STARTS, starting.stop, (shapes) => shapes.agent),

  runPlan: operation(STARTS, plans.runPlan, (shapes) => shapes.runSummary),
  cancelPlan: operation(SENDS, plans.cancelPlan, (shapes) => shapes.nothing),
  planMail: operation(SENDS, forwarded.planMail, (shapes) => shapes.stepReport.array()),

  explain: operation(BRIEF, explain, (shapes) => shapes.explained),
  trackable: operation(BRIEF, tracking.trackable, (shapes) => shapes.trackable.array()),
  track: operation(BRIEF, tracking.track, (shapes) => shapes.tracked),
  untrack: operation(BRIEF, tracking.untrack, (shapes) => shapes.named),
  learn: operation({ ...STARTS, isForPeople: true }, learn, (shapes) => shapes.learnt),

  readDialog: operation(BRIEF, panes.readDialog, (shapes) => shapes.wholeDialog),
  choose: operation(PRESSES, panes.choose, (shapes) => shapes.choice),
  submitDraft: operation(PRESSES, panes.submitDraft, (shapes) => shapes.submitted),
  clearDraft: operation(PRESSES, panes.clearDraft, (shapes) => shapes.nothing),
  unscroll: operation(PRESSES, panes.unscroll, (shapes) => shapes.nothing),
  type: operation(PRESSES, panes.type, (shapes) => shapes.nothing),
  prefixKey: operation({ ...BRIEF, isForPeople: true }, panes.prefixKey, (shapes) => shapes.line),
  attach: operation({ ...PRESSES, takesTerminal: true }, panes.attach, (shapes) => shapes.nothing),
  interrupt: operation(PRESSES, interrupt, (shapes) => shapes.nothing),

  receive: operation(SENDS, forwarded.receive, (shapes) => shapes.report),
  lookUp: operation(BRIEF, forwarded.lookUp, (shapes) => shapes.report.array()),
  retry: operation(SENDS, forwarded.retry, (shapes) => shapes.report),
  cancel: operation(BRIEF, forwarded.cancel, (shapes) => shapes.report),
  resume: operation({ ...SENDS, pressesKeys: true }, forwarded.resume, (shapes) => shapes.report),
  edit: operation(BRIEF, forwarded.edit, (shapes) => shapes.report),
};

type Table = typeof OPERATIONS;

/** The table's rows as methods: `machine.rename({ target, name })`. */
export type Operations = {
  [Name in keyof Table]: Table[Name] extends Operation<infer Request, infer Answer>
    ? (request: Request, options?: CallOptions<Answer>) => Promise<Answer>
    : never;
};

/** What a laptop asks of a host. */
export interface Call {
  operation: keyof Table;
  request: object;
}

export type CarryOut = (call: Call, options: CallOptions<unknown>) => Promise<unknown>;

/** The methods of a machine that carries out each call in this way. */
export function operationsBy(carryOut: CarryOut): Operations {
  const methods = (Object.keys(OPERATIONS) as (keyof Table)[]).map((name) => [
    name,
    (request: object, options = {}) => carryOut({ operation: name, request }, options),
  ]);
  return Object.fromEntries(methods);
}

export function runHere(context: Context, call: Call, options: CallOptions<unknown>): Promise<unknown> {
  const { run }: Operation<object> = OPERATIONS[call.operation];
  return run(context, call.request, options);
}

/** The same, for a call that came from another machine. */
export async function runForLaptop(
  context: Context,
  call: Call,
  options: CallOptions<unknown>,
): Promise<unknown> {
  if (OPERATIONS[call.operation].isForPeople)
    await refuseAgents(context, "Only a person may act on an agent's pane.");
  return runHere(context, call, options);
}

/** It is loaded on demand, since it needs the parsers of profiles. */
async function learn(context: Context, request: LearnRequest, options: CallOptions<Learnt>): Promise<Learnt> {
  return (await import('./local/learning.ts')).learn(context, request, options);
}

function operation<Request, Answer>(
  manner: Manner,
  run: Operation<Request, Answer>['run'],
  answer: (shapes: Shapes) => ZodType<NoInfer<Answer>>,
): Operation<Request, Answer> {
  return { ...manner, run, answer };
}
