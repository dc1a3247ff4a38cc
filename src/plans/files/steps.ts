import { applyEdit, hasFailedCheck } from '../../delivery/edit.ts';
import type { Message, MessageOptions } from '../../delivery/message.ts';
import { installLauncher } from '../../delivery/read-command.ts';
import { insert, paneRoute } from '../../delivery/record.ts';
import { readTimes, type SendRequest, type Times, whyOutOfOrder, withTimes } from '../../delivery/request.ts';
import type { Sender } from '../../delivery/sender.ts';
import type { MailLedger } from '../../delivery/store.ts';
import type { Agent } from '../../fleet/agent.ts';
import type { PlanRun } from '../../ledger/plans.ts';
import { groupBy } from '../../system/collections.ts';
import { ifBusyFor } from '../../system/config/load.ts';
import type { Config } from '../../system/config/schema.ts';
import { Refusal } from '../../system/errors.ts';
import { digestOf, randomWord } from '../../system/text.ts';
import type { Step } from './plan.ts';

// Turns the steps of a plan into messages. On a later run of the file, it brings those up to date.

/** A step with its agents and its times. */
export interface Addressed<Recipient = Agent> extends Step {
  /** None once it has been typed, since a changed `to` must not repeat it. */
  recipients: Recipient[];
  times: Times;
}

export type Author = Pick<SendRequest, 'from' | 'senderKey' | 'replyTo'>;

/** The messages of a run, by step. One that was taken out of the file untyped counts for nothing. */
export function mailByStep({ messages }: MailLedger, run: PlanRun | undefined): Map<string, Message[]> {
  const mail = run ? messages.ofPlan(run.id) : [];
  return groupBy(
    mail.filter((message) => !message.options.plan?.isDropped || wasTyped(message)),
    ({ options }) => options.plan?.step ?? '',
  );
}

/** Or may have been. */
export function wasTyped({ progress }: Message): boolean {
  return progress.paste !== null || (progress.status !== 'inbox' && progress.status !== 'cancelled');
}

/** The one edit that a typed step takes. Without it, a slip in a check would end the plan. */
export function getsNewCheck(message: Message, check: string | undefined): boolean {
  return hasFailedCheck(message) && check !== undefined && check !== message.options.check;
}

/**
 * A time is worked out again only if its text has changed: at 07:00, `due = "06:00"` must not move to tomorrow.
 * `aheadMs` is how far the time zone of the file's author is ahead of this one.
 */
export function timesOf(
  step: Step,
  earlier: MessageOptions | undefined,
  now: number,
  aheadMs: number,
): Times {
  const kept = earlier && withTimes(earlier, (time) => time + aheadMs);
  const given = (name: 'at' | 'due' | 'until'): number | string | undefined =>
    kept && kept.plan?.written[name] === step[name] ? kept[name] : step[name];
  const asked = { at: given('at'), due: given('due'), until: given('until') };
  // A new time of day counts from the step's start only while that is still to come.
  const hasBegun = typeof asked.at === 'number' && asked.at <= now + aheadMs;
  const times = readTimes(hasBegun ? { ...asked, at: undefined } : asked, now + aheadMs);
  const { at, due, until } = hasBegun ? { ...times, at: kept?.at } : times;
  const isNew = Object.values(asked).some((time) => typeof time === 'string');
  const fault = isNew && whyOutOfOrder({ at, due, until }, now + aheadMs);
  if (fault) throw new Refusal('usage', fault);
  return withTimes({ at, due, until }, (time) => time - aheadMs);
}

/** Records the new steps, changes those that were never typed, and drops the rest. Call it in a transaction. */
export function recordSteps(
  { ledger, config }: { ledger: MailLedger; config: Config },
  sender: Sender,
  run: PlanRun,
  steps: Addressed[],
  author: Author,
): void {
  const { messages } = ledger;
  const at = Date.now();
  const earlier = mailByStep(ledger, run);
  const ids = new Map<string, string[]>();
  // Finding this out searches the PATH, so it is done once for each agent.
  const onPath = new Map<Agent, boolean | undefined>();
  installLauncher(ledger.home);

  function update(message: Message, text: string, options: MessageOptions): void {
    const { id, progress, options: old } = message;
    if (getsNewCheck(message, options.check))
      applyEdit(ledger, sender.profiles, id, { check: options.check });
    if (!old.plan || !options.plan || progress.status !== 'inbox' || wasTyped(message)) return;
    const hasNewText = old.plan.written.text !== options.plan.written.text;
    const changed = { ...options, plan: hasNewText ? options.plan : { ...old.plan, ...options.plan } };
    if (JSON.stringify({ ...old, ...changed }) === JSON.stringify(old)) return;
    applyEdit(
      ledger,
      sender.profiles,
      id,
      { text: hasNewText ? text : undefined, due: options.due },
      changed,
    );
    // Its waits may have changed, so it is judged anew.
    messages.apply(id, { type: 'postponed', at, reason: 'after', cause: { is: 'step-ahead' } });
  }

  for (const { name, text, check, recover, recipients, times, ...step } of steps) {
    const written = { text: digestOf(text), at: step.at, due: step.due, until: step.until };
    const plan = { id: run.id, name: run.name, step: name, written };
    const after = step.after.flatMap((each) => ids.get(each) ?? []);
    const options = { ...times, after, check, recover, plan };
    const had = earlier.get(name) ?? [];
    const isBegun = had.some(wasTyped);
    const kept = had.filter(({ recipient }) => isBegun || recipients.some((each) => each.name === recipient));
    for (const message of kept) update(message, text, options);
    const batch = kept[0]?.batch ?? randomWord(8);
    const added = (isBegun ? [] : recipients)
      .filter((agent) => !kept.some(({ recipient }) => recipient === agent.name))
      .map((agent) => {
        // A laptop mirrors the step by its key.
        const own = { ifBusy: ifBusyFor(config, agent.kind), idempotencyKey: `${run.id}-${randomWord(8)}` };
        const request = { ...options, ...author, ...own, text, onPath: onPath.get(agent) };
        const message = insert(ledger, paneRoute(ledger, sender, agent, request), request, batch);
        onPath.set(agent, message.options.onPath);
        return message;
      });
    ids.set(
      name,
      [...kept, ...added].map(({ id }) => id),
    );
  }

  const wanted = new Set([...ids.values()].flat());
  for (const message of [...earlier.values()].flat()) {
    const { id, options } = message;
    const isDropped = !wanted.has(id) || undefined;
    if (!options.plan || options.plan.isDropped === isDropped) continue;
    const changes = { options: { ...options, plan: { ...options.plan, isDropped } } };
    messages.apply(id, { type: 'amended', at, changes });
    if (!wasTyped(message)) messages.apply(id, { type: 'cancelled', at });
  }
}
