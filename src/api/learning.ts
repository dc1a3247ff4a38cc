import type { Reply } from '../delivery/reply.ts';
import { refuseAgents } from '../machines/caller.ts';
import type { LearnRequest, Learnt } from '../machines/local/learning.ts';
import { machineNamed } from '../machines/targets.ts';
import type { ApiContext } from './context.ts';
import { ask, cancel } from './mail.ts';

const TEST = 'This tests the profile that readback has just learnt. Reply in one sentence, and use no tools.';
const ANSWER_MS = 60_000;

export interface LearnResult extends Learnt {
  /** The closing send, made by way of the saved profile. */
  test: Reply;
}

/** Learns the agent in a pane, saves its profile, and tests that with a real send. */
export async function learn(
  context: ApiContext,
  request: LearnRequest,
  signal?: AbortSignal,
): Promise<LearnResult> {
  await refuseAgents(context, 'Only a person may have readback type into a pane that it cannot read.');
  const machine = await machineNamed(context, request.target);
  const learnt = await machine.learn(request, { signal });
  const pane = machine.host ? `${machine.host}:${learnt.pane}` : learnt.pane;
  const [test] = (await ask(context, pane, TEST, { timeoutMs: ANSWER_MS, signal })) as [Reply];
  // No courier should type a test later.
  if (test.status === 'inbox') await cancel(context, test.id);
  return { ...learnt, test };
}
