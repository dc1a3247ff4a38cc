import { z } from 'zod';
import { isOpen } from '../delivery/progress.ts';
import { sentence, summaryOf } from './summary.ts';
import { type Register, SENDS_MAIL, tool } from './tool.ts';

const id = z.string().describe('The id of a message that you sent.');
const STOPS_WORK = { ...SENDS_MAIL, destructiveHint: true };

const cancelTool = tool({
  name: 'cancel',
  description: `Withdraw a message of your own that has not been delivered. For one that is being recovered, it ends \
the recovery. It stops no turn: interrupt does.`,
  input: { id },
  annotations: STOPS_WORK,
  async run(api, { id }) {
    await api.refuseOthers(id);
    const receipt = await api.cancel(id);
    if (receipt.status === 'delivered') return { summary: `${id} gets no more follow-ups.`, ...receipt };
    const verdict = isOpen(receipt.status) ? 'NOT WITHDRAWN yet' : 'Withdrawn';
    return { summary: `${verdict}: ${sentence(receipt.detail)}`, ...receipt };
  },
});

const resumeTool = tool({
  name: 'resume',
  description: `Follow up on a message of your own whose work failed, was interrupted or is unknown. Use this instead \
of sending it again: the agent is told to see what is already done, and whatever waits for the message goes once it \
is answered. Collect the answer with reply, by the same id as before.`,
  input: {
    id,
    text: z.string().optional().describe('What to tell the agent. By default, to go on with the brief.'),
  },
  annotations: SENDS_MAIL,
  run: async (api, { id, text }) => summaryOf([await api.resume(id, text)]),
});

const interruptTool = tool({
  name: 'interrupt',
  description: `Stop the turn in which an agent works on a message of your own. It succeeds only once the agent was \
seen to stop. What is planned after that message is then held, until you resume it.`,
  input: { agent: z.string().describe('A name from list_agents.') },
  annotations: STOPS_WORK,
  async run(api, { agent }) {
    const stopped = await api.interrupt(agent);
    return { summary: `${stopped.name} has stopped.`, ...stopped };
  },
});

export const WORK_TOOLS: Register[] = [cancelTool, resumeTool, interruptTool];
