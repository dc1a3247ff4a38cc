import { ensureCourier } from '../../courier/detach.ts';
import { survey } from '../../courier/survey.ts';
import { hostOf } from '../../delivery/address.ts';
import type { Times } from '../../delivery/request.ts';
import type { Agent } from '../../fleet/agent.ts';
import { expandGroups, isNameAmong, resolveTargets } from '../../fleet/targets.ts';
import type { PlanRun } from '../../ledger/plans.ts';
import { atPlace, faultAt, MOST_STEPS, type Plan } from '../../plans/files/plan.ts';
import {
  type Addressed,
  type Author,
  getsNewCheck,
  mailByStep,
  recordSteps,
  timesOf,
  wasTyped,
} from '../../plans/files/steps.ts';
import { advancePlans } from '../../plans/next.ts';
import { obstacleIn, stepsOf } from '../../plans/progress.ts';
import { ignoreFailure, Refusal } from '../../system/errors.ts';
import { randomWord, shellQuote } from '../../system/text.ts';
import { systemClock } from '../../system/time.ts';
import { refuseTrackedCheck } from '../caller.ts';
import type { Context } from '../context.ts';
import type { CallOptions } from '../protocol.ts';
import { agentsToStart, type PlannedAgent, startPlanned, warningsFor } from './plan-agents.ts';
import { refuseUntrusted } from './starting.ts';
import { cancel } from './work.ts';

// Running and cancelling a plan on this machine. Each is a row of `OPERATIONS`.

const TURN_POLL_MS = 50;

export interface PlanOrder extends Author {
  plan: Plan;
  dryRun: boolean;
  fresh: boolean;
  /** How long ago `run` began, and the `getTimezoneOffset()` there. */
  elapsedMs: number;
  zone: number;
}

/** What `run` did, or would do. */
export interface RunSummary {
  /** The id of the run. Null until it is recorded. */
  id: string | null;
  /** It goes on with an unfinished run of the file. */
  isRerun: boolean;
  agents: PlannedAgent[];
  /** In the order of the plan. */
  order: OrderedStep[];
  /** What could stop it while nobody watches. */
  warnings: string[];
}

interface OrderedStep extends Times {
  step: string;
  to: string[];
  after: string[];
  check?: string | undefined;
  /** An earlier run has typed it, so it is left as it is. It has a `check` only in place of one that failed. */
  typed: boolean;
}

type Addressable = Pick<Agent, 'key' | 'name' | 'pane' | 'state' | 'session' | 'window' | 'tracked'>;

/** Checks all that it can before it starts an agent. `onUpdate` hears of each start as it begins. */
export async function runPlan(
  context: Context,
  order: PlanOrder,
  { onUpdate }: CallOptions<RunSummary>,
): Promise<RunSummary> {
  const { ledger, server } = context;
  const { db, plans, leases } = ledger;
  const { plan, from, senderKey, replyTo } = order;
  const now = Date.now();
  const lastRun = (): PlanRun | undefined => plans.latest().find(({ path }) => path === plan.path);
  const unfinished = (): PlanRun | undefined => {
    const last = lastRun();
    // One that began after this command did is the work of a twin, and `--fresh` has been served.
    if (!last || last.startedAt >= now - order.elapsedMs) return last;
    if (order.fresh || last.cancelledAt || plans.isFinished(last)) return undefined;
    if (last.socket === server.socket) return last;
    throw runsElsewhere(last);
  };

  async function check(): Promise<RunSummary> {
    // Its last step may have been answered while nobody was looking.
    const { agents } = await survey(server.fleet, server.sender);
    const run = unfinished();
    const planned = await agentsToStart(context, plan, run !== undefined);
    const coming = planned.flatMap(({ name, action }) =>
      action === 'keep'
        ? []
        : { key: name, name, pane: '', session: name, window: '', state: 'idle' as const },
    );
    const there = agents.filter(({ name }) => !coming.some((each) => each.name === name));
    const steps = await address(context, order, run, [...there, ...coming], now);
    const earlier = mailByStep(ledger, run);
    const ordered = steps.map(({ name, recipients, after, check, times }) => {
      const had = earlier.get(name) ?? [];
      const typed = had.some(wasTyped);
      const to = typed ? had.map(({ recipient }) => recipient) : recipients.map((each) => each.name);
      const willCheck = !typed || had.some((message) => getsNewCheck(message, check));
      return { step: name, to, after, check: willCheck ? check : undefined, ...times, typed };
    });
    const warnings = await warningsFor(context, namedIn(steps, there));
    return { id: null, isRerun: run !== undefined, agents: planned, order: ordered, warnings };
  }

  async function carryOut(): Promise<RunSummary> {
    const summary = await check();
    // The run is settled here: one that finishes while an agent starts must not be begun again.
    const run = summary.isRerun ? lastRun() : undefined;
    for (const agent of summary.agents.filter(({ action }) => action !== 'keep')) {
      await onUpdate?.({ ...summary, agents: [agent], order: [] });
      await startPlanned(context, plan, agent);
    }
    const { agents } = await survey(server.fleet, server.sender);
    const steps = await address(context, order, run, agents, now);
    const current = run ?? newRun(plan, server.socket);
    db.transaction(() => {
      const replaced = run ? undefined : lastRun();
      if (replaced && !plans.isFinished(replaced)) {
        withdraw(context, replaced);
        plans.mark(replaced, 'endedAt');
      }
      plans.add(current);
      recordSteps(context, server.sender, current, steps, { from, senderKey, replyTo });
      advancePlans(server.sender, agents);
    });
    ensureCourier(context, server.socket);
    const obstacle = obstacleIn(ledger, stepsOf(ledger, current));
    if (obstacle) await server.alarms.raise(obstacle, 'plan-stuck');
    return { ...summary, id: current.id, warnings: await warningsFor(context, namedIn(steps, agents)) };
  }

  if (order.dryRun) return check();
  if (needsTrust(plan)) await refuseUntrusted(context);
  const lease = `plan:${plan.path}`;
  return leases.whileInLine(lease, async (ticket) => {
    while (leases.holder(lease) !== ticket) await systemClock.sleep(TURN_POLL_MS);
    return carryOut();
  });
}

export async function cancelPlan(context: Context, { id }: { id: string }): Promise<void> {
  const run = context.ledger.plans.find(id);
  if (!run) throw new Refusal('no-such-plan', 'The plan is no longer in the ledger.');
  const { fleet, sender } = context.serverAt(run.socket);
  // A step that was just typed may have arrived.
  await survey(fleet, sender).catch(ignoreFailure);
  context.ledger.db.transaction(() => withdraw(context, run));
  ensureCourier(context, run.socket);
}

/** A started command and a check run outside the caller's sandbox. */
export function needsTrust({ agents, steps }: Plan): boolean {
  return agents.length > 0 || steps.some(({ check }) => check);
}

export function runsElsewhere({ name, socket }: PlanRun): Refusal {
  return new Refusal(
    'runs-elsewhere',
    `${name} is unfinished on ${hostOf(socket) ?? `the tmux server ${socket}`}. Run it there, or first: readback cancel --plan ${shellQuote(name)}`,
  );
}

function newRun({ path, name }: Plan, socket: string): PlanRun {
  return { id: randomWord(12), socket, path, name, startedAt: Date.now(), cancelledAt: null, endedAt: null };
}

/** A step that is under way goes on to its end, with no more follow-ups. */
function withdraw(context: Context, run: PlanRun): void {
  const { ledger } = context;
  if (hostOf(run.socket)) throw runsElsewhere(run);
  for (const message of stepsOf(ledger, run)) cancel(context, message);
  ledger.plans.mark(run, 'cancelledAt');
}

/** Finds each step's agents and times. */
async function address<Recipient extends Addressable>(
  { config, ledger }: Context,
  { plan: { path, steps }, senderKey, zone }: PlanOrder,
  run: PlanRun | undefined,
  agents: Recipient[],
  now: number,
): Promise<Addressed<Recipient>[]> {
  const earlier = mailByStep(ledger, run);
  const aheadMs = (new Date(now).getTimezoneOffset() - zone) * 60_000;
  const resolve = (target: string): Recipient[] =>
    expandGroups(target, config.groups, (part) => isNameAmong(part, agents)).flatMap((part) =>
      resolveTargets(part, agents, senderKey ?? undefined),
    );
  const addressed: Addressed<Recipient>[] = [];
  let count = 0;
  for (const step of steps) {
    const had = earlier.get(step.name) ?? [];
    const place = ['steps', step.name];
    const targets = had.some(wasTyped) ? [] : step.to;
    const recipients = await atPlace(path, [...place, 'to'], () => [...new Set(targets.flatMap(resolve))]);
    if (step.check) await atPlace(path, [...place, 'check'], () => refuseTrackedCheck(recipients));
    const waiting = had.find((message) => !wasTyped(message));
    const isPast = had.length > 0 && !waiting;
    const times = isPast
      ? {}
      : await atPlace(path, place, () => timesOf(step, waiting?.options, now, aheadMs));
    addressed.push({ ...step, recipients, times });
    count += recipients.length;
    if (count > MOST_STEPS)
      throw faultAt(path, place, 'With it, the plan has over 10,000 messages. Split it.');
  }
  return addressed;
}

function namedIn(steps: Addressed<Addressable>[], agents: Agent[]): Agent[] {
  const keys = new Set(steps.flatMap(({ recipients }) => recipients.map(({ key }) => key)));
  return agents.filter(({ key }) => keys.has(key));
}
