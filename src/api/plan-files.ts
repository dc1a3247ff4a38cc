import { realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { ensureCourier } from '../courier/detach.ts';
import { urgencyOn } from '../courier/rounds.ts';
import { hostOf } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { isFinished } from '../delivery/progress.ts';
import type { PlanRun } from '../ledger/plans.ts';
import { callerOf, senderName } from '../machines/caller.ts';
import type { Context } from '../machines/context.ts';
import type { PlannedAgent } from '../machines/local/plan-agents.ts';
import { needsTrust, type RunSummary, runsElsewhere } from '../machines/local/plans.ts';
import { refuseUntrusted } from '../machines/local/starting.ts';
import { machineAt, machineOf } from '../machines/machine.ts';
import { hostNames } from '../machines/remote/call.ts';
import { mirrorPlan } from '../machines/remote/plans.ts';
import { unfilledQuotes } from '../plans/answers.ts';
import { faultAt, suggest } from '../plans/files/plan.ts';
import { advancePlans } from '../plans/next.ts';
import { type PlanProgress, type PlanTree, progressOf, stepsOf, treeOf } from '../plans/progress.ts';
import { isSystemError, orElse, Refusal } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import { entriesAmong } from './entries.ts';
import { followRemote, refresh, serveLocalMail } from './follow.ts';
import { refuseOthers } from './recovery.ts';

// Running a plan file, and following it.

const WAIT_ROUND_MS = 250;

export interface PlanOptions {
  /** Only check the file, and tell what would happen. */
  dryRun?: boolean | undefined;
  /** Withdraw what is left of an unfinished run, and begin again. */
  fresh?: boolean | undefined;
}

export interface PlanWaitOptions {
  /** Called as the wait begins, and whenever the plan may have moved on. */
  onProgress?: ((tree: PlanTree) => void) | undefined;
  /** Ends the wait, and not the plan. */
  signal?: AbortSignal | undefined;
}

/** Checks a plan file, starts its agents, and records every step or none. `askedAt` is when its user asked. */
export async function runPlan(
  context: Context,
  file: string,
  {
    dryRun = false,
    fresh = false,
    onStarting,
  }: PlanOptions & { onStarting?(agent: PlannedAgent): void } = {},
  askedAt: number = Date.now(),
): Promise<RunSummary & { name: string }> {
  const { config, ledger, server } = context;
  const plan = await (await import('../plans/files/read.ts')).readPlan(file);
  const { host = null, path, name } = plan;
  const hosts = hostNames(config);
  if (host && !hosts.includes(host)) {
    const advice = hosts.length > 0 ? suggest(host, hosts) : 'Add it under [hosts] in the config.';
    throw faultAt(path, ['host'], `There is no host "${oneLine(host)}". ${advice}`);
  }
  const last = ledger.plans.latest().find((run) => run.path === path);
  if (last && hostOf(last.socket)) await refresh(context, unfinishedOf(context, last));
  const hasMoved =
    last && hostOf(last.socket) !== host && !last.cancelledAt && !ledger.plans.isFinished(last);
  if (hasMoved) throw runsElsewhere(last);
  // A host cannot see who asks from here.
  if (host && !dryRun && needsTrust(plan)) await refuseUntrusted(context);

  const caller = await callerOf(context);
  const from = senderName(caller);
  const senderKey = caller?.key ?? `name:${from}`;
  const author = host
    ? { from: `${from}@${hostname()}`, senderKey: null }
    : { from, senderKey, replyTo: caller?.agent?.name };
  const timing = { elapsedMs: Date.now() - askedAt, zone: new Date().getTimezoneOffset() };
  const summary = await machineAt(context, host).runPlan(
    { plan, dryRun, fresh, ...author, ...timing },
    { onUpdate: ({ agents: [agent] }) => agent && onStarting?.(agent) },
  );
  if (host && summary.id) {
    await mirrorPlan(context, host, { id: summary.id, path, name }, senderKey);
    ensureCourier(context, server.socket);
  }
  return { ...summary, name, warnings: [...summary.warnings, ...unfilledQuotes(plan)] };
}

/** Looks again, and returns a plan's steps as a tree. A plan is named by its name, its file or the id of a run. */
export async function reportPlan(context: Context, name: string): Promise<PlanTree> {
  const run = runNamed(context, name);
  const troubles = new Map<string, string>();
  await refresh(context, unfinishedOf(context, run), (socket, { message }) => troubles.set(socket, message));
  await context.serverAt(run.socket).alarms.raiseDue();
  return planTree(context, run.id, troubles);
}

/** The same from the ledger alone, with no look at any pane or host. */
export function planTree(context: Context, name: string, troubles?: Map<string, string>): PlanTree {
  const { ledger } = context;
  const run = runNamed(context, name);
  const mail = stepsOf(ledger, run);
  const entryFor = entriesAmong(context, ledger.knownAgents.on(run.socket), troubles);
  return { ...progressOf(ledger, run, mail), steps: treeOf(mail, entryFor) };
}

/** How far the last run of each plan file has got, oldest first, from the ledger alone. */
export function plans({ ledger }: Context): PlanProgress[] {
  return ledger.plans.latest().map((run) => progressOf(ledger, run));
}

/** For completion. */
export function knownPlans({ ledger }: Context): { value: string; about: string }[] {
  return ledger.plans.latest().map(({ name, path }) => ({ value: name, about: path }));
}

/** Waits until a plan is finished, or nothing more can go. Meanwhile it also acts as a courier. */
export async function waitForPlan(
  context: Context,
  name: string,
  { onProgress, signal }: PlanWaitOptions = {},
): Promise<PlanTree> {
  const { ledger } = context;
  const run = runNamed(context, name);
  const server = context.serverAt(run.socket);
  let seen: { revision: string; tree: PlanTree } | undefined;
  function isDone(): boolean {
    const revision = ledger.db.revision();
    if (seen?.revision !== revision) {
      seen = { revision, tree: planTree(context, run.id) };
      onProgress?.(seen.tree);
    }
    return seen.tree.state !== 'running' || Boolean(signal?.aborted);
  }
  const rounds = { roundMs: WAIT_ROUND_MS, isUrgent: urgencyOn(ledger, run.socket), isDone, signal };
  if (hostOf(run.socket)) await followRemote(context, () => unfinishedOf(context, run), isDone);
  else if (!isDone()) await serveLocalMail(context, server, rounds);
  // The wait can end on a failure that has yet to hold the steps behind it.
  advancePlans(server.sender);
  await server.alarms.raiseDue();
  ensureCourier(context, server.socket);
  return planTree(context, run.id);
}

/** Withdraws the steps that have not arrived. One that is under way goes on, with no more follow-ups. */
export async function cancelPlan(context: Context, name: string): Promise<PlanTree> {
  const { ledger, server } = context;
  const run = runNamed(context, name);
  const [first] = stepsOf(ledger, run);
  if (first) await refuseOthers(context, first.id);
  await machineOf(context, run.socket).cancelPlan({ id: run.id });
  ledger.plans.mark(run, 'cancelledAt');
  const tree = await reportPlan(context, run.id);
  ensureCourier(context, server.socket);
  return tree;
}

function unfinishedOf({ ledger }: Context, run: PlanRun): Message[] {
  return stepsOf(ledger, run).filter(
    ({ progress }) => !isFinished(progress) && progress.status !== 'cancelled',
  );
}

/** Of two files with one name, the unfinished one is meant. */
function runNamed({ ledger: { plans } }: Context, given: string): PlanRun {
  const byId = plans.find(given);
  if (byId) return byId;
  const all = plans.latest();
  const path = orElse('', isSystemError, () => realpathSync(given));
  const named = all.filter((run) => [run.name, basename(run.path)].includes(given));
  const open = named.filter((run) => !run.cancelledAt && !plans.isFinished(run));
  const [run = named.at(-1), ...rivals] = [all.find((each) => each.path === path) ?? open].flat();
  if (run && rivals.length === 0) return run;
  const names = all.map(({ name }) => name);
  const advice = names.length > 0 ? suggest(given, names) : '`readback run FILE` runs one.';
  throw run
    ? new Refusal(
        'ambiguous-plan',
        `Several plans are called ${run.name}. Name the file: ${open.map((each) => each.path).join(', ')}.`,
      )
    : new Refusal('no-such-plan', `No plan is called "${oneLine(given)}". ${advice}`);
}
