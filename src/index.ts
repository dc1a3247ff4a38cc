import { resolve } from 'node:path';
import { type Api, type ApiOptions, openApi, withApi } from './api/api.ts';
import { checkOptions, checkStrings } from './api/arguments.ts';
import type { PlanOptions, PlanWaitOptions } from './api/plan-files.ts';
import type { FolderOptions } from './api/starting.ts';
import type { Receipt } from './delivery/receipt.ts';
import type { Reply } from './delivery/reply.ts';
import type { MailOptions } from './delivery/request.ts';
import type { Agent } from './fleet/agent.ts';
import type { Launched } from './fleet/started/lifecycle.ts';
import { agentsOrRefuse } from './fleet/targets.ts';
import type { RunSummary } from './machines/local/plans.ts';
import type { Overview } from './machines/watcher.ts';
import type { PlanStep, PlanTree } from './plans/progress.ts';
import type { ReportEntry } from './plans/report.ts';
import { hasSameFields } from './system/collections.ts';
import { Failure, isFailure, messageOf } from './system/errors.ts';
import type { Outcome } from './turns/turn.ts';

// The library. scripts/declare.ts gathers its published types from the declarations that these lead to.

export type { Agent, Launched, Outcome, PlanStep, PlanTree, Receipt, Reply, ReportEntry };

/** Where the agents and the ledger are. By default, wherever the `readback` command would look. */
export interface Options {
  /** The tmux server's socket name, as in `tmux -L`. */
  socketName?: string | undefined;
  /** The tmux server's socket path, as in `tmux -S`. It wins over `socketName`. */
  socketPath?: string | undefined;
  /** The state folder, as in `$READBACK_HOME`. */
  home?: string | undefined;
}

export interface WatchOptions extends Options {
  /** Ends the iteration, without an error. */
  signal?: AbortSignal | undefined;
}

export interface ReceiptOptions extends Options {
  /** Go on watching until it is delivered, for this long at most. */
  waitMs?: number | undefined;
}

export interface SendOptions extends ReceiptOptions, MailOptions<Date | number> {}

export interface AskOptions extends Omit<SendOptions, 'waitMs'> {
  /** Stop waiting for the answers after this long. By default there is no limit. */
  timeoutMs?: number | undefined;
  /** Called again and again while it waits, with the receipts as they stand. `waitsFor` says what holds one up. */
  onWaiting?: ((receipts: Receipt[]) => void) | undefined;
  /** Ends the wait as a timeout would. It withdraws nothing. */
  signal?: AbortSignal | undefined;
}

export interface ReplyOptions extends Options {
  /** Go on watching until its turn has ended, for this long at most. */
  waitMs?: number | undefined;
  /** Ends that wait early, without an error. */
  signal?: AbortSignal | undefined;
}

export interface EditOptions extends Options, Pick<MailOptions<Date | number>, 'at' | 'due' | 'check'> {}

export interface ReportOptions extends Options {
  /** By default 18 hours ago. A number is milliseconds since the epoch. */
  since?: Date | number | undefined;
  /** Only the messages from this sender. */
  from?: string | undefined;
  /** Only the steps of this plan, in the order of its tree. */
  plan?: string | undefined;
}

export interface RunOptions extends Options, PlanOptions, PlanWaitOptions {
  /** Resolve only once the plan is finished, or nothing more can go. */
  wait?: boolean | undefined;
}

/** What `run` did, and how the plan then stood. A dry run has no `plan`. */
export interface Run extends Pick<RunSummary, 'agents' | 'order' | 'warnings'> {
  plan: PlanTree | null;
}

export interface StartOptions extends Options, FolderOptions {}

export interface StopOptions extends Options {
  /** End it even while it works. */
  force?: boolean | undefined;
}

export interface Message extends Receipt {
  text: string;
}

/** The agents and their mail at one moment. Whatever did not change keeps its identity from one to the next. */
export interface Snapshot extends Pick<Overview, 'agents' | 'receipts' | 'trouble' | 'warnings'> {}

/** What every function throws. Its message names the cause and the remedy. */
export interface ReadbackError extends Error {
  /** A fixed word, such as `no-such-target`. */
  code: string;
}

/** Every agent and its state. One that exited stays listed for 24 hours. */
export async function list(options: Options = {}): Promise<Agent[]> {
  return agentsOrRefuse(await call(options, (api) => api.list()));
}

/**
 * Sends to the agents that a name, comma list or glob matches, and watches it arrive. Resolves to a receipt
 * for each, delivered or not. If it throws, nothing was recorded or typed.
 */
export async function send(target: string, text: string, options: SendOptions = {}): Promise<Receipt[]> {
  checkStrings({ target, text });
  return call(options, (api, checked) => api.send(target, text, { ...checked, signal: undefined }));
}

/**
 * Sends as `send` does, and waits until each recipient's turn has ended. Resolves to a reply for each, answered or
 * not, also when the time runs out. If it throws, nothing was recorded or typed.
 */
export async function ask(target: string, text: string, options: AskOptions = {}): Promise<Reply[]> {
  checkStrings({ target, text });
  // `waitMs` bounds the wait of every other function, so it must not be passed over here.
  return call<AskOptions & ReplyOptions, Reply[]>(options, (api, checked) =>
    api.ask(target, text, { timeoutMs: checked.waitMs, ...checked }),
  );
}

/** Looks again for evidence, and resolves to the receipt as it then stands. */
export async function receipt(id: string, options: ReceiptOptions = {}): Promise<Receipt> {
  checkStrings({ id });
  return call(options, (api, { waitMs }) => api.receipt(id, { waitMs }));
}

/** Looks again, and resolves to a message's receipt with its answer, if it has one. */
export async function reply(id: string, options: ReplyOptions = {}): Promise<Reply> {
  checkStrings({ id });
  const replies = await call(options, (api, { waitMs, signal }) => api.reply([id], { waitMs, signal }));
  return replies[0] as Reply;
}

/**
 * Follows up now on a message whose work failed, was interrupted or is unknown. Resolves to the follow-up's receipt.
 * The answer comes under the first id.
 */
export async function resume(id: string, text?: string, options: Options = {}): Promise<Receipt> {
  checkStrings({ id, text: text ?? '' });
  return call(options, (api) => api.resume(id, text ?? undefined));
}

/** Stops an agent's turn. It resolves only once the agent was seen to stop. */
export async function interrupt(target: string, options: Options = {}): Promise<void> {
  checkStrings({ target });
  await call(options, (api) => api.interrupt(target));
}

/** Changes the text, `at`, `due` or `check` of a message that was never typed. A check that has failed can be changed too. */
export async function edit(id: string, text?: string, options: EditOptions = {}): Promise<Receipt> {
  checkStrings({ id, text: text ?? '' });
  return call(options, (api, { at, due, check }) =>
    api.edit(id, { text: text ?? undefined, at, due, check }),
  );
}

/** Withdraws an undelivered message, or ends the recovery of a delivered one. */
export async function cancel(id: string, options: Options = {}): Promise<Receipt> {
  checkStrings({ id });
  return call(options, (api) => api.cancel(id));
}

/** Stops all waiting mail and all recovery on this machine, until `unpause`. */
export async function pause(options: Options = {}): Promise<void> {
  await call(options, async (api) => api.pause());
}

export async function unpause(options: Options = {}): Promise<void> {
  await call(options, (api) => api.unpause());
}

/** A message's text. Reading it is a delivery only if this process runs under its recipient. */
export async function read(id: string, options: Options = {}): Promise<Message> {
  checkStrings({ id });
  const place = { ...placeOf(checkOptions(options)), withoutConfig: true };
  const { receipt, text } = await withApi(place, (api) => api.read(id)).catch(throwWithCode);
  return { ...receipt, text };
}

/**
 * Starts an agent in a tmux session of its own. `command` is a program with its arguments, or a line for the login
 * shell. Resolves once the agent is `ready`, or is not since it waits for a person, as at a dialog.
 */
export async function start(
  name: string,
  command: string | string[],
  options: StartOptions = {},
): Promise<Launched> {
  checkStrings({ name });
  for (const word of [command].flat()) checkStrings({ command: word });
  return call(options, (api, checked) => api.start(name, command, checked));
}

/** Brings back a started agent that is gone, with its conversation. Resolves as `start` does. */
export async function restart(name: string, options: Options = {}): Promise<Launched> {
  checkStrings({ name });
  return call(options, (api) => api.restart(name));
}

/** Ends a started agent. Unless forced, it refuses one that is at work. */
export async function stop(name: string, options: StopOptions = {}): Promise<Agent> {
  checkStrings({ name });
  return call(options, (api, { force = false }) => api.stop(name, { force }));
}

/** Checks a plan file, starts its agents, and records every step or none. */
export async function run(file: string, options: RunOptions = {}): Promise<Run> {
  checkStrings({ file });
  const checked = checkOptions(options);
  return withApi({ ...placeOf(checked), withoutCourier: checked.dryRun }, async (api) => {
    const { id, agents, order, warnings } = await api.runPlan(file, checked);
    const plan = id === null ? null : checked.wait ? await api.waitForPlan(id, checked) : api.planTree(id);
    return { agents, order, warnings, plan };
  }).catch(throwWithCode);
}

/** Withdraws the steps of a plan that have not arrived. */
export async function cancelPlan(name: string, options: Options = {}): Promise<PlanTree> {
  checkStrings({ name });
  return call(options, (api) => api.cancelPlan(name));
}

/** The recent messages, and all that are undelivered or under way. Those that need a person come first. */
export async function report(options: ReportOptions = {}): Promise<ReportEntry[]> {
  return call(options, async (api, { since, from, plan }) =>
    plan ? (await api.reportPlan(plan)).steps : (await api.report(since?.valueOf(), from)).entries,
  );
}

/**
 * A snapshot at once, and another after each change, until the signal aborts or the loop is left. A slow
 * reader gets the latest snapshot, never a backlog.
 */
export async function* watch(options: WatchOptions = {}): AsyncGenerator<Snapshot, void, void> {
  const api = await openApi(placeOf(checkOptions(options))).catch(throwWithCode);
  const { signal } = options;
  let latest: Snapshot | undefined;
  let wake = (): void => {};
  api.watch(({ agents, receipts, trouble, warnings }) => {
    // The watcher also reports each change of a screen, which a snapshot does not hold.
    const snapshot = { agents, receipts, trouble, warnings };
    if (hasSameFields<Snapshot>(snapshot, latest)) return;
    latest = snapshot;
    wake();
  });

  // An abort must stop the watcher even if the reader never asks for another snapshot.
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    wake();
    stopped ??= api.close();
    return stopped;
  };
  signal?.addEventListener('abort', stop);

  try {
    let yielded: Snapshot | undefined;
    while (!signal?.aborted) {
      if (latest && latest !== yielded) {
        yielded = latest;
        yield latest;
      } else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    signal?.removeEventListener('abort', stop);
    await stop();
  }
}

/** Checks the options, and opens the API where they say for the length of the work. */
function call<Given extends Options, Result>(
  options: Given,
  work: (api: Api, checked: Given) => Promise<Result>,
): Promise<Result> {
  const checked = checkOptions(options);
  return withApi(placeOf(checked), (api) => work(api, checked)).catch(throwWithCode);
}

function placeOf({ socketName, socketPath, home }: Options): ApiOptions {
  return { socketName, socketPath, home: home && resolve(home) };
}

/** Every error that the library throws has a `code`. */
function throwWithCode(error: unknown): never {
  if (isFailure(error)) throw error;
  throw Object.assign(new Failure('error', messageOf(error)), { cause: error });
}
