import type { AgentScreen } from '../agents/failures.ts';
import { type Observation, screenOf } from '../fleet/observation.ts';
import { unbroken } from './continuous-watch.ts';
import { locate } from './evidence/location.ts';
import type { Candidate, Scene } from './evidence/source.ts';
import type { Message } from './message.ts';
import { isOnItsWay, wasPressed, withRecent } from './progress.ts';
import type { Sender } from './sender.ts';

/** How far back a text must have no equal in order to count as unique. */
const RECENT_MESSAGES = 100;
/** A message that its pane has not drawn this long after its last write was not taken there. */
const ECHO_MS = 2000;

/** Gathers what the sources of evidence need to judge one look at one agent. */
export function sceneOf(
  sender: Sender,
  key: string,
  observation: Observation | undefined,
  unread: Message[],
): Scene {
  const { clock, panes } = sender;
  const { messages } = sender.store;
  const all = messages.tracked(key);
  // A look from before the last paste would be held against the wrong messages.
  const isStale = all.some(
    ({ progress }) => observation && Number(progress.copy?.tracking?.pastedTick) > observation.tick,
  );
  const tracked = isStale ? [] : all;
  const screen = observation && agentScreenOf(observation);
  const candidates = candidatesOf(sender, tracked, screen);
  return {
    now: clock.now(),
    screen,
    candidates,
    unread,
    transcript: panes.transcripts.view(key, tracked[0]?.kind, candidates, observation),
    isClaimed: (record) => messages.isClaimed(record),
    rivalsElsewhere: (id) => rivalsOf(sender, messages.get(id)).length,
    transcriptWith:
      observation && unread.length > 0 ? panes.transcripts.readCodes(observation) : () => undefined,
    otherTexts: (id) =>
      messages
        .lastTyped(key, RECENT_MESSAGES)
        .flatMap((other) => (other.id === id ? [] : messages.text(other.typedText))),
  };
}

function agentScreenOf(observation: Observation): AgentScreen {
  const { waiting, failures } = observation.profile.history;
  return { ...screenOf(observation), failures, tagsQueue: waiting !== undefined };
}

function candidatesOf(
  { clock, store: { messages } }: Sender,
  tracked: Message[],
  screen: AgentScreen | undefined,
): Candidate[] {
  const [last] = tracked[0] ? messages.lastTyped(tracked[0].agent, 1) : [];
  const typed = tracked.flatMap(({ id, typedText, progress, updatedAt }) => {
    const { status, copy } = progress;
    if (!copy) return [];
    const { shown, tracking, recent } = withRecent(copy);
    if (!tracking) return [];
    // If the clock has stepped back since the paste, so have the times in the transcript.
    const typedAt = Math.min(copy.typedAt, clock.now() - (clock.tick() - tracking.pastedTick));
    const watch = screen && unbroken(recent?.watch, screen);
    const provisionalEchoTick = recent?.provisionalEchoTick;
    return {
      id,
      text: messages.text(typedText),
      typedAt,
      shown,
      tracking,
      watch,
      provisionalEchoTick,
      expected: isOnItsWay(status),
      lostAt: status === 'unconfirmed' && tracking.leftBox ? updatedAt : undefined,
      wasPressed: wasPressed(progress),
      isLast: id === last?.id,
    };
  });
  const locations = screen ? locate(typed, screen) : [];
  return typed.map((each, index) => ({ ...each, location: locations[index] ?? 'nowhere' }));
}

/** The same text in other agents of this kind and folder, where the pane has drawn it or still may. */
function rivalsOf({ clock, store }: Sender, { agent, kind, cwd, typedText }: Message): Message[] {
  return store.messages.trackedWithText(typedText).filter((other) => {
    const tracking = other.progress.copy?.tracking;
    if (!tracking || other.agent === agent || other.kind !== kind || other.cwd !== cwd) return false;
    return tracking.hasEchoed || clock.tick() - (tracking.baselines.at(-1)?.tick ?? 0) < ECHO_MS;
  });
}
