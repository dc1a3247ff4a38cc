import { z } from 'zod';
import { follow } from '../delivery/follow.ts';
import { inbox } from '../delivery/inbox.ts';
import { codeFor, noteRead } from '../delivery/mail.ts';
import { receiptOf } from '../delivery/receipt.ts';
import { send } from '../delivery/send/send.ts';
import { Refusal } from '../errors.ts';
import { type Register, SENDS_MAIL, SETTLES_MAIL, secondsToWait, tool } from './tool.ts';
import { verdictOn } from './verdict.ts';

/** Clients cut a long result short, and a message that was cut short has not been read. */
const PART = /.{1,8000}/gsu;

/** By message id, the parts that this server has handed out. */
const partsServed = new Map<string, Set<number>>();

const id = z.string().describe('The id of a message, from send or inbox.');

const sendTool = tool({
  name: 'send',
  description: `Send a message to other coding agents, and watch it arrive. It becomes their next prompt, \
under your name. It never interrupts a turn, answers a dialog or touches a person's draft: if the agent cannot \
take it now, it waits in the inbox. The result opens with "Delivered" or "NOT DELIVERED". Either way the message \
is recorded, so never send it again, reworded or not; follow it with receipt. After an error, nothing was sent.`,
  input: {
    to: z.string().describe('A name from list_agents, a comma list, or a glob such as "mgr-*".'),
    text: z.string().describe('The message. The recipient has none of your context, so make it complete.'),
    // No way to insist on the queue: in some agents its key can answer a dialog, and that is the operator's risk to take.
    only_when_idle: z
      .boolean()
      .default(false)
      .describe("Keep it out of a busy agent's own queue, and deliver it once the agent is idle."),
    deadline_minutes: z
      .number()
      .positive()
      .max(24 * 60)
      .optional()
      .describe('Alert the operator if it is still undelivered after this long.'),
    idempotency_key: z.string().min(1).optional().describe('Sends with the same key make one message.'),
  },
  annotations: SENDS_MAIL,
  async run(core, { to, text, only_when_idle, deadline_minutes, idempotency_key }) {
    const deadline = deadline_minutes && Date.now() + Math.round(deadline_minutes * 60_000);
    const ifBusy = only_when_idle ? 'inbox' : undefined;
    return verdictOn(await send(core, to, text, { ifBusy, idempotencyKey: idempotency_key, deadline }));
  },
});

const receiptTool = tool({
  name: 'receipt',
  description: `Find out whether a message has been delivered by now, with its evidence and timeline. Use this \
instead of sending again.`,
  input: {
    id,
    wait_seconds: secondsToWait(0).describe('Stay until it is delivered, for this long at most.'),
  },
  annotations: SETTLES_MAIL,
  async run(core, { id, wait_seconds }, signal) {
    const { messages } = core.ledger;
    await follow(core, [id], wait_seconds * 1000, signal);
    const receipt = receiptOf(core, messages.get(id));
    return { summary: verdictOn([receipt]).summary, ...receipt, timeline: messages.timeline(id) };
  },
});

const inboxTool = tool({
  name: 'inbox',
  description: `List the messages to you that have not reached you yet, oldest first. Each shows only a \
preview: get its text with read. Check between tasks.`,
  input: {
    agent: z.string().optional().describe("Another agent's name, to list its mail instead of yours."),
  },
  annotations: SETTLES_MAIL,
  async run(core, { agent }) {
    const receipts = (await inbox(core, agent)).map((message) => receiptOf(core, message));
    const summary =
      receipts.length === 0 ? 'Nothing is waiting.' : `${receipts.length} waiting. Get each text with read.`;
    return { summary, receipts };
  },
});

const readTool = tool({
  name: 'read',
  description: `Get the text of a message. If it is addressed to you, this delivers it: its sender is told that \
you have it, so act on it. A long one comes in parts, and is delivered once you have them all.`,
  input: { id, part: z.number().int().min(1).default(1).describe('Which part of a long message.') },
  annotations: SETTLES_MAIL,
  // A mistake in the config must not keep a message from its reader.
  config: {},
  async run(core, { id, part }) {
    const { messages } = core.ledger;
    const message = messages.get(id);
    const texts = messages.text(message.body).match(PART) ?? [''];
    const parts = texts.length;
    if (part > parts) throw new Refusal('usage', `There is no part ${part} of ${id}. The last is ${parts}.`);
    const withdrawn = message.status === 'cancelled' ? ', since withdrawn' : '';
    const served = (partsServed.get(id) ?? new Set<number>()).add(part);
    partsServed.set(id, served);
    const unread = texts.map((_, index) => index + 1).find((each) => !served.has(each));
    // The code proves a read to whoever sees it, so it too waits for the whole text.
    const next = unread
      ? `Part ${part} of ${parts}: now read part ${unread}.`
      : `Code ${await codeFor(core, message)}`;
    return {
      summary: `Message ${id} from ${message.sender} to ${message.recipient}${withdrawn}. ${next}`,
      text: texts[part - 1],
      part,
      parts,
      ...receiptOf(core, unread ? message : await noteRead(core, id)),
    };
  },
});

export const MAIL_TOOLS: Register[] = [sendTool, receiptTool, inboxTool, readTool];
