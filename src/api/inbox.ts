import { ensureCourier } from '../courier/detach.ts';
import { type Addressee, recipientOf } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { answerOf, isFinished, isOpen, type Status } from '../delivery/progress.ts';
import type { Receipt } from '../delivery/receipt.ts';
import type { Reply } from '../delivery/reply.ts';
import { daemonInEnvironment, originAmong } from '../fleet/caller.ts';
import { witnessOf } from '../fleet/transcripts/transcripts.ts';
import type { TimelineEvent } from '../ledger/log.ts';
import { callerAmong } from '../machines/caller.ts';
import { type Context, liveOrKnownAgents } from '../machines/context.ts';
import { receiptFor, withAnswer } from '../machines/receipts.ts';
import { addresseesOf } from '../machines/targets.ts';
import { ignoreFailure, isFailure, orElse, Refusal } from '../system/errors.ts';
import { isRunning } from '../system/processes/processes.ts';
import { randomWord } from '../system/text.ts';
import { refresh } from './follow.ts';

// Reading the mail, and listing it.

const RECENT_SENDS = 20;

/** Whether the reader now has all of a text. `printed`: it went to stdout, where `| head` may yet cut it. */
type Taken = boolean | 'printed';
type Output = (text: string, receipt: Receipt) => Taken | Promise<Taken>;

interface Read {
  text: string;
  receipt: Receipt;
  /** To show the reader after the text. Null where the text did not all get through. */
  code: string | null;
}

export interface LogQuery {
  to?: string | undefined;
  from?: string | undefined;
  status?: Status | undefined;
  /** Only those that were sent, moved on or came to an outcome since this time. */
  since?: number | undefined;
  /** Plain text, in any case, anywhere in the message or its answer. */
  grep?: string | undefined;
  limit?: number | undefined;
}

/** Reads a message. That delivers it only if the reader is its recipient, and only once `output` has taken the text. */
export async function read(context: Context, id: string, output: Output = () => true): Promise<Read> {
  const { db, messages } = context.ledger;
  const message = messages.get(id);
  const text = messages.text(message.body);
  const receipt = receiptFor(context, message);
  const taken = await output(text, receipt);
  if (!taken) return { text, receipt, code: null };
  // In a sandbox that cannot write the ledger, the code is the only evidence that there will be.
  if (db.readOnly || message.progress.remote) return { text, receipt, code: message.code };

  const server = context.serverAt(message.socket);
  const { agents } = await liveOrKnownAgents(context.ledger, server);
  const origin = originAmong(agents, context.profiles);
  const reader = origin.is === 'agent' ? origin.agent : undefined;
  if (!reader || reader !== recipientOf(message, agents)) {
    // A pane keeps what is printed in it, and the recipient may start there later. So a reader who is known to be
    // someone else gets a dummy code. For any other, the code decides once it shows in the recipient's conversation.
    const isSomeoneElse = (reader || origin.is === 'operator') && isInPane();
    return { text, receipt, code: isSomeoneElse ? `rb-${randomWord(12)}` : message.code };
  }
  const seen = taken === 'printed' && (await server.fleet.look(reader).catch(ignoreFailure));
  if (seen && witnessOf(seen).path !== null) {
    // Its transcript will show how much came through, once this process has ended.
    const printed = { at: Date.now(), kind: 'printed', detail: `by a read under ${reader.name}` };
    if (isOpen(message.progress.status)) orElse(undefined, isFailure, () => messages.addEvent(id, printed));
    ensureCourier(context, message.socket);
    return { text, receipt, code: message.code };
  }
  const at = Date.now();
  const evidence = {
    kind: 'read' as const,
    at,
    lines: [`read by process ${process.pid}, under ${reader.name} (process ${reader.pid})`],
  };
  const after = isOpen(message.progress.status)
    ? orElse(message, isFailure, () => messages.apply(id, { type: 'proven', at, evidence }))
    : message;
  if (after !== message) ensureCourier(context, message.socket);
  return { text, receipt: receiptFor(context, after), code: message.code };
}

/** The operator's look at a message. Unlike `read`, it turns nothing green. */
export function inspect(
  { ledger: { messages } }: Context,
  id: string,
): { text: string; timeline: TimelineEvent[]; answer?: string } {
  const { body, progress } = messages.get(id);
  const stored = answerOf(progress);
  return {
    text: messages.text(body),
    timeline: messages.timeline(id),
    ...(stored && { answer: messages.text(stored.digest) }),
  };
}

/** The undelivered messages, oldest first: those to `target`, or an agent's own when an agent asks, or all. */
export async function inbox(context: Context, target?: string): Promise<Receipt[]> {
  // The mail of one local agent must not wait on a host.
  const isLocal = target !== undefined && !/[:*?]/.test(target);
  await refresh(
    context,
    context.ledger.messages.open().filter(({ progress }) => !(isLocal && progress.remote)),
  );
  const mail = await (target === undefined ? callersMail(context) : mailTo(context, target));
  return mail.map((message) => receiptFor(context, message));
}

/** Messages of any status, oldest first. */
export async function log(context: Context, { to, from, ...filters }: LogQuery): Promise<Receipt[]> {
  const { messages } = context.ledger;
  await refresh(context, [...messages.open(), ...messages.underWay(), ...messages.mayGoOn()]);
  const addressees = to === undefined ? to : await addresseesOf(context, to);
  const found = messages.log({ ...filters, to: addressees, sender: from });
  return found.map((message) => receiptFor(context, message));
}

/** For completion: the ids of the open messages and, unless `onlyOpen`, of the latest others. */
export function knownIds(context: Context, onlyOpen: boolean): { value: string; about: string }[] {
  return context.ledger.messages
    .openAndRecent(RECENT_SENDS)
    .filter(({ progress }) => !onlyOpen || isOpen(progress.status))
    .map((message) => receiptFor(context, message))
    .map(({ id, to, status, preview }) => ({ value: id, about: `${to}, ${status}: ${preview}` }));
}

/** The messages with these idempotency keys. A script that knows one only by its key also gets its answer. */
export async function withKeys(context: Context, keys: string[]): Promise<Reply[]> {
  const find = (): Message[] => keys.flatMap((key) => context.ledger.messages.withKey(key));
  const unfinished = find().filter(({ progress }) => !isFinished(progress));
  await refresh(context, unfinished);
  return find().map((message) => ({
    ...withAnswer(context, receiptFor(context, message)),
    releasedAt: message.progress.releasedAt ?? null,
    now: Date.now(),
  }));
}

/** A sandbox that hides processes hides the tmux server too, and then the reader may be the recipient after all. */
function isInPane(): boolean {
  const server = Number(process.env.TMUX?.split(',')[1]);
  return server > 0 && isRunning(server);
}

async function mailTo(context: Context, target: string): Promise<Message[]> {
  const { isNamed, keys } = await addresseesOf(context, target);
  return context.ledger.messages
    .open()
    .filter(({ recipient, agent }) => isNamed(recipient) || keys.includes(agent));
}

async function callersMail(context: Context): Promise<Message[]> {
  const { ledger, server } = context;
  const { messages } = ledger;
  if (messages.open().length === 0) return [];
  const { agents, areLive } = await liveOrKnownAgents(ledger, server);
  const origin = originAmong(agents, context.profiles);
  // A sandbox can hide the agent's process as well as tmux. The pane is then enough to choose a list by, except
  // under a daemon, which gives every agent's tools the pane of the first.
  const isSandboxed = origin.is === 'hidden' || (origin.is === 'operator' && !areLive);
  const kind = isSandboxed ? daemonInEnvironment(context.profiles) : undefined;
  const caller = await callerAmong(
    context,
    agents,
    kind ? { is: 'unnamed', kind, branch: undefined } : origin,
  );
  const mailOf = ({ key }: Pick<Addressee, 'key'>): Message[] =>
    messages.openOn(server.socket).filter((message) => recipientOf(message, agents)?.key === key);
  if (caller?.agent) return mailOf(caller.agent);
  const live = agents.filter(({ state }) => state !== 'exited');
  if (caller) {
    const candidates = live.filter((agent) => agent.kind === caller.kind);
    if (candidates.some((agent) => mailOf(agent).length > 0)) throw unknownCaller(caller.kind, candidates);
    return [];
  }
  const inPane = isSandboxed && live.find(({ pane }) => pane === process.env.TMUX_PANE);
  return inPane ? mailOf(inPane) : messages.open();
}

function unknownCaller(kind: string, candidates: Addressee[]): Refusal {
  const names = candidates.map(({ name }) => name).join(', ');
  return new Refusal(
    'unknown-caller',
    `Cannot tell which agent is asking, since ${kind} runs its tools in a shared daemon. Ask for your inbox by name, as in \`readback inbox NAME\`. The ${kind} agents here are: ${names}.`,
  );
}
