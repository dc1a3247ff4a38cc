import type { Observation } from '../fleet/observation.ts';
import type { EvidenceEvent } from './events.ts';
import { judge } from './evidence/judge.ts';
import type { Location } from './evidence/location.ts';
import type { Candidate } from './evidence/source.ts';
import { needsStoring } from './memory.ts';
import type { Message } from './message.ts';
import { reduce } from './reduce.ts';
import { sceneOf } from './scene.ts';
import type { Sender } from './sender.ts';

interface Judgement {
  candidates: Candidate[];
  events: [string, EvidenceEvent][];
  needsWrite: boolean;
}

/**
 * Checks a look, whoever took it and why, for evidence of every message typed into that agent, and for the read
 * codes of `unread`. Returns where each typed message shows. `observation` is undefined once the agent has gone.
 */
export async function observe(
  sender: Sender,
  key: string,
  observation: Observation | undefined,
  unread: Message[] = [],
): Promise<Map<string, Location>> {
  const { store, panes } = sender;
  if (store.db.readOnly) return new Map();
  const examine = (): Judgement => judgeLook(sender, key, observation, unread);
  const record = (judgement: Judgement): Judgement => {
    for (const [id, event] of judgement.events) store.messages.apply(id, event);
    return judgement;
  };
  const first = examine();
  // Judged again under the write lock: another process may have used the same evidence since.
  const { candidates, events } = first.needsWrite
    ? await store.commit(() => record(examine()))
    : record(first);
  if (!observation || events.every(([, { type }]) => type === 'proven')) panes.transcripts.release(key);
  return new Map(candidates.map(({ id, location }) => [id, location]));
}

function judgeLook(
  sender: Sender,
  key: string,
  observation: Observation | undefined,
  unread: Message[],
): Judgement {
  const { panes, store } = sender;
  const scene = sceneOf(sender, key, observation, unread);
  const events = judge(scene, observation !== undefined || panes.isAgentRunning(key));
  const needsWrite = events.some(([id, event]) => {
    const message = store.messages.get(id);
    return needsStoring(message, reduce(message, event));
  });
  return { candidates: scene.candidates, events, needsWrite };
}
