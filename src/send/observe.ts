import { type Observation, screenOf } from '../fleet/observation.ts';
import { unbroken } from '../message/continuous-watch.ts';
import type { EvidenceEvent } from '../message/events.ts';
import { judge } from '../message/evidence/judge.ts';
import { type Location, locate } from '../message/evidence/location.ts';
import type { AgentScreen, Candidate } from '../message/evidence/source.ts';
import { needsStoring } from '../message/memory.ts';
import type { Message } from '../message/message.ts';
import { isOnItsWay } from '../message/progress.ts';
import { reduce } from '../message/reduce.ts';
import type { Sender, Store } from './sender.ts';

/** How far back a text must have no equal in order to count as unique. */
const RECENT_MESSAGES = 100;

interface Judgement {
  candidates: Candidate[];
  events: [string, EvidenceEvent][];
  needsWrite: boolean;
}

/**
 * Holds a look against every message typed into that agent, whoever took it and why, and checks it for the read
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
  { clock, panes, store: { messages } }: Sender,
  key: string,
  observation: Observation | undefined,
  unread: Message[],
): Judgement {
  const all = messages.tracked(key);
  // A look from before the last paste would be held against the wrong messages.
  const isStale = observation && all.some(({ progress }) => Number(progress.copy?.typedAt) > observation.at);
  const tracked = isStale ? [] : all;
  const screen = observation && agentScreenOf(observation);
  const candidates = candidatesOf(messages, tracked, screen);
  const scene = {
    now: clock.now(),
    screen,
    candidates,
    unread,
    transcript: panes.transcripts.view(key, tracked[0]?.kind, candidates, observation),
    transcriptWith:
      observation && unread.length > 0 ? panes.transcripts.readCodes(observation) : () => undefined,
    otherTexts: (id: string) =>
      messages
        .lastTyped(key, RECENT_MESSAGES)
        .flatMap((other) => (other.id === id ? [] : messages.text(other.typedText))),
  };
  const events = judge(scene, observation !== undefined || panes.isAgentRunning(key));
  const needsWrite = events.some(([id, event]) => {
    const message = tracked.find((each) => each.id === id);
    return !message || needsStoring(message, reduce(message, event));
  });
  return { candidates, events, needsWrite };
}

function agentScreenOf(observation: Observation): AgentScreen {
  const { input, history } = observation.profile;
  return { ...screenOf(observation), input, tagsQueue: history.waiting !== undefined };
}

function candidatesOf(
  messages: Store['messages'],
  tracked: Message[],
  screen: AgentScreen | undefined,
): Candidate[] {
  const typed = tracked.flatMap(({ id, typedText, progress: { status, copy } }) =>
    copy?.tracking
      ? {
          id,
          text: messages.text(typedText),
          shown: copy.shown,
          tracking: copy.tracking,
          watch: screen && unbroken(copy.recent?.watch, screen),
          provisionalEchoAt: copy.recent?.provisionalEchoAt,
          expected: isOnItsWay(status),
        }
      : [],
  );
  const [first] = tracked;
  const locations =
    first && screen
      ? locate(typed, messages.lastTyped(first.agent, 1)[0]?.id, screen.reading, screen.input)
      : [];
  return typed.map((each, index) => ({ ...each, location: locations[index] ?? 'nowhere' }));
}
