import { ensureCourier, withCrashGuard } from '../../courier/detach.ts';
import type { Edit } from '../../delivery/edit.ts';
import type { Message } from '../../delivery/message.ts';
import { turnOf } from '../../delivery/outcomes.ts';
import { causeOf, isFinished, reasonOf } from '../../delivery/progress.ts';
import { record } from '../../delivery/record.ts';
import { type MailOptions, mailOptionsAmong, withTimes } from '../../delivery/request.ts';
import type { MailLedger } from '../../delivery/store.ts';
import { cleanText } from '../../delivery/text.ts';
import { noteFailures } from '../../plans/failure-hold.ts';
import { isCheckUnusable } from '../../plans/faults.ts';
import type { Wish } from '../../plans/follow-up.ts';
import { ifBusyFor } from '../../system/config/load.ts';
import { ignoreFailure, Refusal } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';
import type { Turn } from '../../turns/turn.ts';
import { refuseUnsafeCheck } from '../caller.ts';
import type { Context } from '../context.ts';
import { afterSending, type MailReport, type StepReport } from '../mailer.ts';
import { receiptFor, resumeCommandFor } from '../receipts.ts';
import { localMailer } from './mail.ts';

// What a laptop asks about the mail that it forwards to this machine. Each is a row of `OPERATIONS`.

/** A message as a laptop hands it to its host. Its times are on the laptop's clock, which read `now`. */
interface Forwarded extends MailOptions {
  key: string;
  text: string;
  from: string;
  idempotencyKey: string;
  now: number;
}

/** Makes one message for the idempotency key, whoever has the recipient's name by now. */
export async function receive(context: Context, { key, now, ...forwarded }: Forwarded): Promise<MailReport> {
  const { config, ledger, server } = context;
  const mailer = localMailer(context);
  const { text, from, ifBusy, after = [] } = forwarded;

  const [earlier] = ledger.messages.withKey(forwarded.idempotencyKey);
  if (earlier) return reportOn(context, await afterSending(ledger, earlier.id, mailer.refresh));
  const agent = (await server.fleet.listAgents()).agents.find((each) => each.key === key);
  if (!agent) throw new Refusal('no-such-target', 'The recipient is no longer there.');
  if (forwarded.check) await refuseUnsafeCheck(context, [agent]);
  await mailer.refresh(after.map((id) => ledger.messages.get(id))).catch(ignoreFailure);
  const request = {
    ...onOurClock(mailOptionsAmong(forwarded), now),
    text: cleanText(text),
    from: oneLine(from),
    senderKey: null,
    ...(forwarded.reportBack && { replyTo: oneLine(from), passesReplyOn: true }),
    ifBusy: ifBusy ?? ifBusyFor(config, agent.kind),
  };
  await noteFailures(server.fleet, request);
  const [sent] = await withCrashGuard(context, server.socket, () =>
    mailer.deliver(record(ledger, [mailer.route(agent, request)], request), [agent]),
  );
  return reportOn(context, sent as Message);
}

export async function lookUp(
  context: Context,
  { idempotencyKeys }: { idempotencyKeys: string[] },
): Promise<MailReport[]> {
  const find = (): Message[] => idempotencyKeys.flatMap((key) => context.ledger.messages.withKey(key));
  const unfinished = find().filter(({ progress }) => !isFinished(progress));
  // With no courier here, nobody else would look.
  await localMailer(context).refresh(unfinished).catch(ignoreFailure);
  const isStranded = ({ id }: Message): boolean => context.ledger.alarms.has(id, 'stranded');
  const listed = unfinished.some(isStranded)
    ? await context.server.fleet.listAgents().catch(ignoreFailure)
    : undefined;
  return find().map((message) => ({
    ...reportOn(context, message),
    isStranded: Boolean(listed?.noServer) && isStranded(message),
  }));
}

export async function retry(context: Context, { id }: { id: string }): Promise<MailReport> {
  return reportOn(context, await localMailer(context).retry(context.ledger.messages.get(id)));
}

/** One that was delivered meanwhile stays so, and its report says that. */
export async function cancel(context: Context, { id }: { id: string }): Promise<MailReport> {
  return reportOn(context, await localMailer(context).cancel(context.ledger.messages.get(id)));
}

export async function resume(
  context: Context,
  { id, from, text }: { id: string } & Wish,
): Promise<MailReport> {
  const { messages } = context.ledger;
  await localMailer(context).resume(messages.get(id), { from: oneLine(from), text: text && cleanText(text) });
  return reportOn(context, messages.get(id));
}

export async function edit(
  context: Context,
  { id, now, text, check, ...times }: { id: string; now: number } & Edit,
): Promise<MailReport> {
  if (check) await refuseUnsafeCheck(context);
  const changes = { ...onOurClock(times, now), text: text && cleanText(text), check };
  const edited = await localMailer(context).edit(context.ledger.messages.get(id), changes);
  ensureCourier(context, edited.socket);
  return reportOn(context, edited);
}

export async function planMail(context: Context, { id }: { id: string }): Promise<StepReport[]> {
  const { messages } = context.ledger;
  return messages.ofPlan(id).map((message) => {
    const { agent: key, recipient: name, pane, kind, cwd, batch, sender: from, body, options } = message;
    const recipient = { key, name, pane, kind, cwd, state: 'unknown' } as const;
    return { report: reportOn(context, message), recipient, batch, from, text: messages.text(body), options };
  });
}

function onOurClock(options: MailOptions, laptopsNow: number): MailOptions {
  return withTimes(options, (time) => Date.now() + Math.max(1, time - laptopsNow));
}

function reportOn(context: Context, message: Message): MailReport {
  const { messages, started } = context.ledger;
  const { socket, recipient, options, progress } = message;
  const receipt = receiptFor(context, message);
  const isStarted = Boolean(started.find(socket, recipient));
  const hasExited = receipt.failure === 'exited' || reasonOf(progress) === 'exited';
  const resumeCommand = hasExited && !isStarted ? resumeCommandFor(context, message) : null;
  return {
    ...receipt,
    reason: reasonOf(progress),
    cause: causeOf(progress),
    hints: { isStarted, isCheckUnusable: isCheckUnusable(message), resumeCommand },
    releasedAt: progress.releasedAt ?? null,
    turn: turnWithAnswer(context.ledger, message),
    now: Date.now(),
    followUpMail: messages.findAll(options.followUps ?? []).map((each) => ({
      ...reportOn(context, each),
      from: each.sender,
      text: messages.text(each.body),
      purpose: each.options.purpose ?? 'resume',
    })),
  };
}

function turnWithAnswer({ messages }: MailLedger, { progress }: Message): Turn | null {
  if (progress.status !== 'delivered') return null;
  const { answer: stored } = progress;
  const answer = stored && { text: messages.text(stored.digest), source: stored.source, isCut: stored.isCut };
  return { ...turnOf(progress), answer: answer ?? undefined };
}
