import type { IfBusy } from '../../agents/handling.ts';
import { profileOf } from '../../agents/profiles.ts';
import { Refusal } from '../../errors.ts';
import type { Agent } from '../../fleet/agent.ts';
import { socketOf } from '../../hosts/address.ts';
import type { Message } from '../../ledger/message.ts';
import { digestOf, randomWord } from '../../ledger/messages.ts';
import { oneLine } from '../../screen/plain.ts';
import type { Core } from '../core.ts';
import { isSuccessor } from '../courier/duties.ts';
import { ifBusyFor } from '../forecast.ts';
import { commandFor, installLauncher, isOnPathFor } from '../read-command.ts';
import { isOpen } from '../status.ts';
import { wireFor } from '../text/wire.ts';
import { leaveOpen } from '../transitions.ts';

const REPEAT_MS = 600_000;
const PREVIEW_LENGTH = 200;

export interface Letter {
  /** Already cleaned. */
  text: string;
  from: string;
  ifBusy?: IfBusy | undefined;
  /** Send a leading `/` as the agent's own command. */
  slash?: boolean | undefined;
  idempotencyKey?: string | undefined;
  /** Leave it in the inbox, and have the courier type only a pointer to it. */
  noType?: boolean | undefined;
  /** The time at which it raises an alarm, if it is still undelivered. */
  deadline?: number | undefined;
  /** The agent that sends it, to which an answer should go. */
  replyTo?: string | undefined;
}

export interface Recorded {
  message: Message;
  /** The message was there already, and nothing new was recorded. */
  repeat: boolean;
}

/** Step one: every recipient's message is on disk, with a ticket for its pane, or none is. */
export function record(core: Core, recipients: Agent[], letter: Letter): Recorded[] {
  const { ledger } = core;
  const body = digestOf(letter.text);
  const batch = randomWord(8);
  return ledger.db.transaction(() => {
    installLauncher(ledger.home);
    const { idempotencyKey: key, from } = letter;
    const alike =
      key === undefined
        ? ledger.messages.withBody(body, from, Date.now() - REPEAT_MS)
        : ledger.messages.withKey(key);
    return recipients.map((agent) => {
      const toAgent = alike.filter((message) => isTo(core, agent, message));
      const earlier = key === undefined ? repeatAmong(toAgent, agent) : withSameText(toAgent[0], body, key);
      return earlier
        ? { message: withDeadline(core, earlier, letter), repeat: true }
        : { message: insert(core, agent, letter, batch), repeat: false };
    });
  });
}

/** A draft that the operator submits from the box, recorded as it stands. */
export function recordFound(core: Core, agent: Agent, draft: string, from: string): Message {
  installLauncher(core.ledger.home);
  const message = insert(core, agent, { text: draft, from }, randomWord(8));
  const asFound = {
    wire: message.body,
    options: { ...message.options, pointer: false, found: true },
    notes: ['it was submitted from the box'],
  };
  core.ledger.messages.update(message.id, asFound);
  return { ...message, ...asFound };
}

function isTo(core: Core, agent: Agent, message: Message): boolean {
  // Mail to a host that had never been reached knows its recipient by name alone.
  const wasUnseen = message.kind === '' && message.recipient === agent.name;
  return (
    message.socket === socketFor(core, agent) &&
    (message.agent === agent.key || isSuccessor(agent, message) || wasUnseen)
  );
}

/** An agent that was started again has seen nothing that was delivered to the one before. */
function repeatAmong(messages: Message[], { key }: Agent): Message | undefined {
  return messages.findLast(
    ({ status, late, agent }) => isOpen(status) || (status === 'delivered' && late && agent === key),
  );
}

function withSameText(earlier: Message | undefined, body: string, key: string): Message | undefined {
  if (!earlier || earlier.body === body) return earlier;
  throw new Refusal(
    'key-reused',
    `The idempotency key "${oneLine(key)}" belongs to ${earlier.id}, which has a different text. Use a new key for a new message.`,
  );
}

/** A repeat may bring the deadline forward. */
function withDeadline({ ledger }: Core, message: Message, { deadline = Infinity }: Letter): Message {
  if (deadline >= (message.options.deadline ?? Infinity)) return message;
  const options = { ...message.options, deadline };
  ledger.messages.update(message.id, { options });
  return { ...message, options };
}

function socketFor({ tmux }: Core, { host }: Agent): string {
  return host ? socketOf(host) : tmux.socket;
}

function insert(core: Core, agent: Agent, letter: Letter, batch: string): Message {
  const { ledger, config } = core;
  const { messages, leases, home } = ledger;
  const id = messages.unusedId();
  const now = Date.now();
  const onPath = isOnPathFor(home, agent.host ? process.pid : agent.pid);
  // A host makes the text harmless itself, and types any pointer to it.
  const wire = agent.host
    ? { text: letter.text, notes: [], isPointer: false }
    : wireFor(letter, profileOf(agent.kind)?.handling, commandFor(home, onPath), id);
  const isHeld = letter.noType && !agent.host;
  const message: Message = {
    id,
    batch,
    sender: letter.from,
    recipient: agent.name,
    socket: socketFor(core, agent),
    agent: agent.key,
    pane: agent.pane,
    kind: agent.kind,
    cwd: agent.cwd,
    body: messages.storeText(letter.text),
    wire: messages.storeText(wire.text),
    preview: oneLine(letter.text.trimStart().slice(0, PREVIEW_LENGTH)).toWellFormed(),
    options: {
      ifBusy: letter.ifBusy ?? ifBusyFor(agent.kind, config),
      pointer: wire.isPointer,
      noType: letter.noType,
      deadline: letter.deadline,
      onPath,
      remote: agent.host ? { slash: letter.slash } : undefined,
    },
    notes: wire.notes,
    idempotencyKey: letter.idempotencyKey ?? null,
    code: `rb-${randomWord(12)}`,
    status: 'sending',
    reason: 'sending',
    cause: null,
    typedAt: null,
    late: false,
    ticket: isHeld ? null : leases.draw(agent.key),
    watch: null,
    shown: null,
    evidence: null,
    createdAt: now,
    updatedAt: now,
  };
  messages.insert(message);
  messages.addEvent(id, { at: now, kind: 'recorded', detail: `from ${letter.from} to ${agent.name}` });
  return isHeld ? leaveOpen(ledger, message, { status: 'inbox', reason: 'no-type' }) : message;
}
