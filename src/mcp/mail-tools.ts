import { z } from 'zod';
import { Refusal } from '../system/errors.ts';
import { SEND_INPUT, sendOptions } from './send-input.ts';
import { summaryOf } from './summary.ts';
import { MARKS_READ, partsOf, type Register, SENDS_MAIL, SETTLES_MAIL, secondsToWait, tool } from './tool.ts';

const id = z.string().describe('The id of a message, from send or inbox.');

const sendTool = tool({
  name: 'send',
  description: `Send a message to other coding agents, and watch it arrive. It becomes their next prompt, \
under your name. It never interrupts a turn, answers a dialog or touches a person's draft: if the agent cannot \
take it now, it waits in the inbox. The result opens with "Delivered" or "NOT DELIVERED". Either way the message \
is recorded, so never send it again, reworded or not; follow it with receipt. With report_back its answer comes \
to you as a later prompt; otherwise collect it with reply. After an error, nothing was sent.`,
  input: SEND_INPUT,
  annotations: SENDS_MAIL,
  async run(api, input) {
    return summaryOf(await api.send(input.to, input.text, sendOptions(input)));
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
  async run(api, { id, wait_seconds }, signal) {
    const receipt = await api.receipt(id, { waitMs: wait_seconds * 1000, signal });
    return { summary: summaryOf([receipt]).summary, ...receipt, timeline: api.inspect(id).timeline };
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
  async run(api, { agent }) {
    const receipts = await api.inbox(agent);
    const summary =
      receipts.length === 0 ? 'Nothing is waiting.' : `${receipts.length} waiting. Get each text with read.`;
    return { summary, receipts };
  },
});

function readTool(): Register {
  /** By message id, the parts that this server has yet to hand out. */
  const unserved = new Map<string, number[]>();

  /** Notes that a part goes out. Returns whether the reader then has them all. */
  function serve(id: string, part: number, parts: number): boolean {
    if (part > parts) throw new Refusal('usage', `There is no part ${part} of ${id}. The last is ${parts}.`);
    const before = unserved.get(id) ?? Array.from({ length: parts }, (_, index) => index + 1);
    const left = before.filter((each) => each !== part);
    unserved.set(id, left);
    return left.length === 0;
  }

  return tool({
    name: 'read',
    description: `Get the text of a message. If it is addressed to you, this delivers it: its sender is told that \
you have it, so act on it. A long one comes in parts, and is delivered once you have them all.`,
    input: { id, part: z.number().int().min(1).default(1).describe('Which part of a long message.') },
    annotations: MARKS_READ,
    withoutConfig: true,
    async run(api, { id, part }) {
      // The code proves a read to whoever sees it, so it too waits until every part has been served.
      const { text, receipt, code } = await api.read(id, (whole) => serve(id, part, partsOf(whole).length));
      const texts = partsOf(text);
      const parts = texts.length;
      const withdrawn = receipt.status === 'cancelled' ? ', since withdrawn' : '';
      const next = code
        ? `Code ${code}`
        : `Part ${part} of ${parts}: now read part ${unserved.get(id)?.[0]}.`;
      const summary = `Message ${id} from ${receipt.from} to ${receipt.to}${withdrawn}. ${next}`;
      return { summary, text: texts[part - 1], part, parts, ...receipt };
    },
  });
}

export function mailTools(): Register[] {
  return [sendTool, receiptTool, inboxTool, readTool()];
}
