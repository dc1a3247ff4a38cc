import type { Agent } from '../fleet/agent.ts';
import { pidOf } from '../fleet/agent-process.ts';
import { Refusal } from '../system/errors.ts';
import { isRunning } from '../system/processes/processes.ts';
import { digestOf, oneLine, randomWord } from '../system/text.ts';
import { isAddressedTo } from './address.ts';
import type { Message, MessageOptions } from './message.ts';
import { isOpen, type Phase } from './progress.ts';
import { commandFor, installLauncher, isOnPathFor } from './read-command.ts';
import { keptOptions, type SendRequest } from './request.ts';
import type { Sender } from './sender.ts';
import type { MailLedger, SenderLedger } from './store.ts';
import { typedTextFor } from './text.ts';
import { firstWait, hasSamePlan } from './waiting.ts';
import { describe } from './wording.ts';

const REPEAT_MS = 600_000;
const PREVIEW_LENGTH = 200;

export type Recipient = Pick<Agent, 'key' | 'name' | 'pane' | 'kind' | 'cwd' | 'state'>;

/** One recipient of a send, and how a message for it is made. */
export interface Route {
  agent: Recipient;
  socket: string;
  /** The id to give it, unless that is taken. */
  id?: string;
  prepare(id: string): Prepared;
}

/** `typedText` is the text itself here, and not yet its digest. */
interface Prepared extends Pick<Message, 'typedText' | 'notes' | 'progress'> {
  /** What the route adds to the sender's options. */
  options: MessageOptions;
}

export interface Recorded {
  message: Message;
  /** The message was there already, and nothing new was recorded. */
  repeat: boolean;
}

/** Stores every recipient's message, or none, before anything is typed. */
export function record(ledger: MailLedger, routes: Route[], request: SendRequest): Recorded[] {
  const { messages } = ledger;
  const { idempotencyKey: key, from, deadline = Infinity, due = Infinity } = request;
  const body = digestOf(request.text);
  const batch = randomWord(8);
  return ledger.db.transaction(() => {
    installLauncher(ledger.home);
    const alike =
      key === undefined
        ? messages
            .withBody(body, Date.now() - REPEAT_MS)
            .filter((message) => (message.senderKey && request.senderKey) || message.sender === from)
        : messages.withKey(key);
    return routes.map((route) => {
      const toAgent = alike.filter(
        (message) =>
          isFrom(request, message) && message.socket === route.socket && isAddressedTo(route.agent, message),
      );
      const earlier =
        key === undefined ? repeatAmong(toAgent, route.agent, request) : withSameText(toAgent[0], body, key);
      if (!earlier) return { message: insert(ledger, route, request, batch), repeat: false };
      const message = messages.apply(earlier.id, { type: 'deadline-set', at: Date.now(), deadline, due });
      return { message, repeat: true };
    });
  });
}

/** A draft that the operator submits from the box, recorded as it stands. */
export function recordFound(ledger: MailLedger, sender: Sender, agent: Agent, request: SendRequest): Message {
  installLauncher(ledger.home);
  const route = paneRoute(ledger, sender, agent, request);
  const prepare = (id: string): Prepared => {
    const { options, progress } = route.prepare(id);
    const notes = ['it was submitted from the box'];
    return { typedText: request.text, notes, options: { ...options, pointer: false, found: true }, progress };
  };
  return insert(ledger, { ...route, prepare }, request, randomWord(8));
}

/** The route to an agent's pane. Unless the message is only to wait in the inbox, it draws a ticket for the pane. */
export function paneRoute(
  { home, leases }: SenderLedger,
  { socket, profiles }: Sender,
  agent: Agent,
  request: SendRequest & Pick<MessageOptions, 'onPath'>,
): Route {
  const { noType } = request;
  // A started agent takes mail before it has a process.
  const reason = noType ? 'no-type' : agent.pid === 0 && agent.state === 'starting' ? 'starting' : undefined;
  const wait = firstWait(request, Date.now()) ?? (reason && ({ reason } as const));
  const prepare = (id: string): Prepared => {
    const onPath = request.onPath ?? isOnPathFor(home, agent.tracked ? process.pid : agent.pid);
    const { text, notes, isPointer } = typedTextFor(
      request,
      profiles.of(agent.kind)?.input,
      agent.tracked ? null : commandFor(home, onPath),
      id,
      agent.cwd ? { path: agent.cwd, isSettled: !wait && agent.state === 'idle' } : undefined,
    );
    const phase: Phase = wait
      ? { status: 'inbox', ...wait }
      : { status: 'sending', ticket: leases.draw(agent.key), cause: null };
    return {
      typedText: text,
      notes,
      options: { ifBusy: request.ifBusy, pointer: isPointer, onPath },
      progress: { ...phase, late: wait !== undefined, paste: null, remote: null },
    };
  };
  return { agent, socket, prepare };
}

export function previewOfText(text: string): string {
  return oneLine(text.trimStart().slice(0, PREVIEW_LENGTH)).toWellFormed();
}

/** An agent keeps its keys through a rename. After a restart it has a new process, and keeps them by its name. */
function isFrom({ senderKey, from }: SendRequest, message: Message): boolean {
  if (senderKey === null || message.senderKey === null || senderKey === message.senderKey) return true;
  const pid = pidOf(message.senderKey);
  return message.sender === from && /:%\d+:/.test(message.senderKey) && !isRunning(pid);
}

/**
 * A send said "inbox", the courier then delivered it, and the sender, not knowing, sends it again: that is a repeat.
 * It is none once the sender has seen the green receipt, or if the agent has been restarted since.
 */
function repeatAmong(messages: Message[], { key }: Recipient, request: SendRequest): Message | undefined {
  const withSamePlan = messages.filter((message) => hasSamePlan(request, message, Date.now()));
  return withSamePlan.findLast(({ progress, agent }) =>
    progress.status === 'delivered'
      ? progress.late && !progress.isGreenShown && agent === key
      : isOpen(progress.status),
  );
}

function withSameText(earlier: Message | undefined, body: string, key: string): Message | undefined {
  if (!earlier || earlier.body === body) return earlier;
  throw new Refusal(
    'key-reused',
    `The idempotency key "${oneLine(key)}" belongs to ${earlier.id}, which has a different text. Use a new key for a new message.`,
  );
}

/** Stores one message. Call it in a transaction. */
export function insert(
  { messages }: SenderLedger,
  { agent, socket, prepare, id: wanted }: Route,
  request: SendRequest,
  batch: string,
): Message {
  const id = messages.unusedId(wanted);
  const at = Date.now();
  const prepared = prepare(id);
  const message: Message = {
    ...prepared,
    options: { ...keptOptions(request), ...prepared.options },
    id,
    batch,
    sender: request.from,
    senderKey: request.senderKey,
    recipient: agent.name,
    socket,
    agent: agent.key,
    pane: agent.pane,
    kind: agent.kind,
    cwd: agent.cwd,
    body: messages.storeText(request.text),
    typedText: messages.storeText(prepared.typedText),
    preview: previewOfText(request.text),
    idempotencyKey: request.idempotencyKey ?? null,
    code: `rb-${randomWord(12)}`,
    createdAt: at,
    updatedAt: at,
  };
  messages.insert(message);
  messages.addEvent(id, { at, kind: 'recorded', detail: `from ${request.from} to ${agent.name}` });
  // Whether a step of a plan does have another ahead of it is judged a moment later.
  if (message.progress.status === 'inbox' && message.progress.cause?.is !== 'step-ahead')
    messages.addEvent(id, { at, kind: 'inbox', detail: describe(message) });
  return message;
}
