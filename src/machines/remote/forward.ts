import { hostname } from 'node:os';
import { forwardingKey, hostFor, socketOf } from '../../delivery/address.ts';
import type { Cause } from '../../delivery/cause.ts';
import type { Message, MessageOptions } from '../../delivery/message.ts';
import type { Messages } from '../../delivery/messages.ts';
import { recordTurn } from '../../delivery/outcomes.ts';
import { isOpen, ticketOf } from '../../delivery/progress.ts';
import { isOnPathFor } from '../../delivery/read-command.ts';
import { insert, type Route } from '../../delivery/record.ts';
import { mailOptionsAmong, type SendRequest } from '../../delivery/request.ts';
import type { MailLedger } from '../../delivery/store.ts';
import { awaitedIds } from '../../delivery/waiting.ts';
import type { Agent } from '../../fleet/agent.ts';
import type { Leases } from '../../ledger/leases.ts';
import { whyNeverAnswered } from '../../plans/next.ts';
import { Failure, isFailure, orElse } from '../../system/errors.ts';
import { randomWord } from '../../system/text.ts';
import type { Context } from '../context.ts';
import type { FollowUpReport, MailReport } from '../mailer.ts';
import { Mismatch, troubleOf, Unreachable } from '../protocol.ts';
import { operationsOn } from './call.ts';

// A host carries out the plans of its mail. It knows messages by ids of its own, and has its own clock.

const RENEW_MS = 10_000;
const RECENT_MESSAGES = 200;

/** The route to an agent on another host. The text goes as it is: the host makes it harmless, and types any pointer. */
export function hostRoute(
  { home, leases, messages }: MailLedger,
  host: string,
  agent: Agent,
  request: SendRequest,
): Route {
  const { text, at, after } = request;
  // With the link down, neither its 24 hours nor its overdue alarm may count from before it could go.
  const earliest = Math.max(at ?? 0, ...(after ?? []).map((id) => messages.get(id).progress.releasedAt ?? 0));
  return {
    agent,
    socket: socketOf(host),
    prepare: () => ({
      typedText: text,
      notes: [],
      options: { ifBusy: request.ifBusy, onPath: isOnPathFor(home, process.pid) },
      progress: {
        status: 'sending',
        ticket: leases.draw(agent.key),
        cause: null,
        late: false,
        paste: null,
        releasedAt: earliest > Date.now() ? earliest : undefined,
        remote: {},
      },
    }),
  };
}

/** Hands a message to its host, which watches it arrive. The caller holds its ticket. */
export async function forward({ config, ledger }: Context, message: Message): Promise<Message> {
  const { db, messages } = ledger;
  const { id } = message;
  const kept = keepHere(messages, message);
  if (kept) return kept;
  const { at, after } = waitsLeft(message);
  const request = {
    ...mailOptionsAmong(message.options),
    at,
    key: message.agent,
    text: messages.text(message.body),
    from: `${message.sender}@${hostname()}`,
    idempotencyKey: forwardingKey(message),
    after: after?.flatMap((earlier) => hostIdOf(messages.find(earlier)) ?? []),
    now: Date.now(),
  };
  // On disk before the first byte leaves, so that whoever finds it later knows that the host may have it.
  const onLeaving = (): void =>
    db.transaction(() => {
      const { progress } = messages.get(id);
      if (progress.status === 'cancelled' || progress.remote?.withdrawn)
        throw new Failure('cancelled', 'it was withdrawn');
      messages.apply(id, { type: 'forwarding', at: Date.now() });
    });
  try {
    return mirror(ledger, id, await operationsOn(config, hostFor(message)).receive(request, { onLeaving }));
  } catch (error) {
    const failed = { at: Date.now(), error: troubleOf(error) };
    if (error instanceof Unreachable || error instanceof Mismatch)
      return messages.apply(id, { type: 'link-failed', ...failed });
    const hadCrossed = Boolean(message.progress.remote?.crossed);
    return messages.apply(id, { type: 'host-refused', ...failed, hadCrossed });
  }
}

/** Stores what a host says of a message: its receipt, and its turn's outcome with the answer. */
export function mirror(ledger: MailLedger, id: string, { turn, cause, ...report }: MailReport): Message {
  const { db, messages } = ledger;
  return db.transaction(() => {
    const at = Date.now();
    const receipt = { ...report, cause: cause && withLocalIds(messages, messages.get(id), cause) };
    const message = messages.apply(id, { type: 'host-reported', at, receipt });
    const isOurs = report.idempotencyKey === forwardingKey(message);
    if (!turn || !isOurs) return message;
    for (const followUp of report.followUpMail ?? [])
      mirror(ledger, copyOf(ledger, message, followUp), followUp);
    return recordTurn(ledger, id, turn, at);
  });
}

/** The id under which this ledger mirrors a follow-up that the host has made. */
function copyOf(
  ledger: MailLedger,
  first: Message,
  { idempotencyKey, from, text, purpose }: FollowUpReport,
): string {
  const { id: continues, agent: key, recipient: name, socket, senderKey, pane, kind, cwd } = first;
  const known = ledger.messages
    .withKey(idempotencyKey ?? '')
    .find(({ options }) => options.continues === continues);
  if (known) return known.id;
  const agent = { key, name, pane, kind, cwd, state: 'unknown' } as const;
  const request = { text, from, senderKey, idempotencyKey: idempotencyKey ?? '', continues, purpose };
  const { id } = insertCopy(ledger, { agent, socket }, request, randomWord(8));
  ledger.messages.apply(continues, { type: 'followed-up', at: Date.now(), id });
  return id;
}

/** Stores a message that a host has made, for `mirror` to bring up to date. */
export function insertCopy(
  ledger: MailLedger,
  route: Omit<Route, 'prepare'>,
  request: SendRequest,
  batch: string,
): Message {
  const progress = {
    status: 'sending',
    ticket: null,
    cause: null,
    late: false,
    paste: null,
    remote: { crossed: true },
  } as const;
  const prepare = () => ({ typedText: request.text, notes: [], options: {}, progress });
  return insert(ledger, { ...route, prepare }, request, batch);
}

/** Keeps these messages from other processes while `work` runs. */
export async function withTickets<Result>(
  leases: Leases,
  messages: Message[],
  work: () => Promise<Result>,
): Promise<Result> {
  const tickets = messages.flatMap(({ progress }) => ticketOf(progress) ?? []);
  // A ticket that expires costs only a second forward, which the host knows by its key.
  const forEachTicket = (act: (ticket: number) => void): void =>
    orElse(undefined, isFailure, () => tickets.forEach(act));
  const timer = setInterval(() => forEachTicket((ticket) => leases.renew(ticket)), RENEW_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    forEachTicket((ticket) => leases.release(ticket));
  }
}

export function isBeingForwarded(leases: Leases, { progress }: Message): boolean {
  const ticket = ticketOf(progress);
  return ticket !== null && leases.isLive(ticket);
}

/** Keeps a message here while one that it goes after has no id on the host. Returns it if so. */
export function keepHere(messages: Messages, message: Message): Message | undefined {
  const at = Date.now();
  const unheard = (waitsLeft(message).after ?? []).filter((id) => !hostIdOf(messages.find(id)));
  if (unheard.length === 0) return undefined;
  const lost = unheard.map((id) => whyNeverAnswered(messages.find(id), id, at)).find(Boolean);
  const wait = lost
    ? ({ reason: 'held', cause: lost } as const)
    : ({ reason: 'after', cause: { is: 'not-on-host', ids: unheard } } as const);
  return messages.apply(message.id, { type: 'kept-here', at, ...wait });
}

/** The mail, each message behind those that it goes after and that the host has yet to get. */
export function withEarlier(messages: Messages, mail: Message[]): Message[] {
  const all = new Map<string, Message>();
  function add(message: Message): void {
    if (all.has(message.id)) return;
    for (const id of hostIdOf(message) ? [] : (message.options.after ?? [])) {
      const earlier = messages.find(id);
      if (earlier && isOpen(earlier.progress.status) && !hostIdOf(earlier)) add(earlier);
    }
    all.set(message.id, message);
  }
  mail.forEach(add);
  return [...all.values()];
}

/** What the host is to wait for. Its time may have passed, or a retry have released it, before it crossed. */
function waitsLeft({ options, progress }: Message): Pick<MessageOptions, 'at' | 'after'> {
  const { at = 0 } = options;
  return progress.remote?.released
    ? {}
    : { at: at > Date.now() ? at : undefined, after: awaitedIds(options) };
}

function hostIdOf(message: Message | undefined): string | undefined {
  return message?.progress.remote?.seen?.id;
}

/** A cause with the ids that this machine gave. A message that someone else sent keeps the host's. */
function withLocalIds(messages: Messages, message: Message, cause: Cause): Cause {
  // The steps of a plan have the same ids on both machines.
  if (!('id' in cause || 'ids' in cause) || message.options.plan) return cause;
  const to = { isNamed: (name: string) => name === message.recipient, keys: [message.agent] };
  const related = [
    ...messages.log({ to, limit: RECENT_MESSAGES }),
    ...messages.findAll(message.options.after ?? []),
  ];
  const localId = (id: string): string => related.find((each) => hostIdOf(each) === id)?.id ?? id;
  if ('ids' in cause) return { ...cause, ids: cause.ids.map(localId) };
  return cause.id ? { ...cause, id: localId(cause.id) } : cause;
}
