import type { AgentScreen } from '../agents/failures.ts';
import { isBoxInView } from '../agents/pasted.ts';
import { type Observation, screenOf } from '../fleet/observation.ts';
import type { ReadOutput } from '../fleet/transcripts/read-output.ts';
import { haveSameText, withoutWhitespace } from '../system/text.ts';
import type { EvidenceEvent } from './events.ts';
import { locate } from './evidence/location.ts';
import { screenSource } from './evidence/screen.ts';
import type { Candidate, EvidenceInput, EvidenceSource, Finding } from './evidence/source.ts';
import { transcriptSource } from './evidence/transcript.ts';
import { needsStoring } from './memory.ts';
import type { Message } from './message.ts';
import { type Location, unbroken, withRecent } from './paste.ts';
import { isOnItsWay, wasPressed } from './progress.ts';
import { reduce } from './reduce.ts';
import type { Sender } from './sender.ts';

/** The transcript holds the whole text and only what was really taken, so it overrules the screen. */
const SOURCES: EvidenceSource[] = [screenSource, transcriptSource, readCodeSource];
/** How far back a text must have no equal in order to count as unique. */
const RECENT_MESSAGES = 100;
/** A message that its pane has not drawn this long after its last write was not taken there. */
const ECHO_MS = 2000;

/** Each with the id of its message, in the order to apply them. */
type Events = [string, EvidenceEvent][];
type Examined = { candidates: Candidate[]; events: Events };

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
  const isAgentRunning = observation !== undefined || panes.isAgentRunning(key);
  const examine = (): Examined => {
    const look = inputOf(sender, key, observation, unread);
    return { candidates: look.candidates, events: eventsFor(look, isAgentRunning) };
  };
  const isNews = ([id, event]: Events[number]): boolean => {
    const message = store.messages.get(id);
    return needsStoring(message, reduce(message, event));
  };
  const apply = (found: Examined): Examined => {
    for (const [id, event] of found.events) store.messages.apply(id, event);
    return found;
  };
  const first = examine();
  // Examined again under the write lock: another process may have used the same evidence since.
  const { candidates, events } = first.events.some(isNews)
    ? await store.commit(() => apply(examine()))
    : apply(first);
  if (!observation || events.every(([, { type }]) => type === 'proven')) panes.transcripts.release(key);
  return new Map(candidates.map(({ id, location }) => [id, location]));
}

/** Gathers what the sources of evidence need to know of one look at one agent. */
function inputOf(
  sender: Sender,
  key: string,
  observation: Observation | undefined,
  unread: Message[],
): EvidenceInput {
  const { clock, panes } = sender;
  const { messages } = sender.store;
  const all = messages.awaitingEvidence(key);
  // Another process has pasted since this look began, so the look does not show that message.
  const isStale = all.some(
    ({ progress }) => observation && Number(progress.paste?.awaited?.pastedTick) > observation.tick,
  );
  const awaitingEvidence = isStale ? [] : all;
  const screen = observation && agentScreenOf(observation);
  const candidates = candidatesOf(sender, awaitingEvidence, screen);
  const findRead = observation && unread.length > 0 ? panes.transcripts.reads(observation) : null;
  return {
    now: clock.now(),
    screen,
    candidates,
    unread,
    transcript: panes.transcripts.view(key, awaitingEvidence[0]?.kind, candidates, observation),
    isClaimed: (record) => messages.isClaimed(record),
    claimsElsewhere: (id) => sameTextElsewhere(sender, messages.get(id)).length,
    transcriptWith: findRead && ((message) => findRead(readOutputOf(sender, message))),
    otherTexts: (id) =>
      messages
        .lastTyped(key, RECENT_MESSAGES)
        .flatMap((other) => (other.id === id ? [] : messages.text(other.typedText))),
  };
}

function readOutputOf({ store: { messages } }: Sender, { id, code, body }: Message): ReadOutput {
  const wasRun = (): boolean => messages.timeline(id).some(({ kind }) => kind === 'printed');
  return { id, code, text: () => messages.text(body), wasRun };
}

function agentScreenOf(observation: Observation): AgentScreen {
  const { waiting, failures } = observation.profile.history;
  return { ...screenOf(observation), failures, tagsQueue: waiting !== undefined };
}

function candidatesOf(
  { clock, store: { messages } }: Sender,
  awaitingEvidence: Message[],
  screen: AgentScreen | undefined,
): Candidate[] {
  const [last] = awaitingEvidence[0] ? messages.lastTyped(awaitingEvidence[0].agent, 1) : [];
  const typed = awaitingEvidence.flatMap(({ id, typedText, progress, updatedAt }) => {
    const { status, paste } = progress;
    if (!paste) return [];
    const { shown, awaited, recent } = withRecent(paste);
    if (!awaited) return [];
    // If the clock has stepped back since the paste, so have the times in the transcript.
    const typedAt = Math.min(paste.typedAt, clock.now() - (clock.tick() - awaited.pastedTick));
    const watch = screen && unbroken(recent?.watch, screen);
    const provisionalEchoTick = recent?.provisionalEchoTick;
    return {
      id,
      text: messages.text(typedText),
      typedAt,
      shown,
      awaited,
      watch,
      provisionalEchoTick,
      expected: isOnItsWay(status),
      lostAt: status === 'unconfirmed' && awaited.leftBox ? updatedAt : undefined,
      wasPressed: wasPressed(progress),
      isLast: id === last?.id,
    };
  });
  const locations = screen ? locate(typed, screen) : [];
  return typed.map((each, index) => ({ ...each, location: locations[index] ?? 'nowhere' }));
}

/** The same text in other agents of this kind and folder, where the pane has drawn it or still may. */
function sameTextElsewhere({ clock, store }: Sender, { agent, kind, cwd, typedText }: Message): Message[] {
  return store.messages.awaitingWithText(typedText).filter((other) => {
    const awaited = other.progress.paste?.awaited;
    if (!awaited || other.agent === agent || other.kind !== kind || other.cwd !== cwd) return false;
    return awaited.hasEchoed || clock.tick() - (awaited.baselines.at(-1)?.tick ?? 0) < ECHO_MS;
  });
}

/** What one look means for an agent's mail. */
function eventsFor(look: EvidenceInput, isAgentRunning: boolean): Events {
  const { now: at, screen, candidates, transcript } = look;
  const isBoxEmpty = screen?.reading.draft === '' && isBoxInView(screen.reading);
  const findings: Finding[] = [];
  for (const source of SOURCES) findings.push(...source(look, findings));
  const latest = new Map(findings.filter(({ is }) => is !== 'read').map((finding) => [finding.id, finding]));

  function eventFor(candidate: Candidate): EvidenceEvent {
    const { id, text, location } = candidate;
    const finding = latest.get(id);
    if (finding?.is === 'taken')
      return { type: 'proven', at, evidence: finding.evidence, record: finding.record, isBoxEmpty };
    if (finding?.is === 'refused')
      return { type: 'refused', at, words: finding.words, record: finding.record, screen, text };
    const proven = candidates.flatMap((other) => {
      const found = latest.get(other.id);
      return found?.is === 'taken'
        ? { kind: found.evidence.kind, hasSameText: haveSameText(other, candidate) }
        : [];
    });
    const provisionalEchoTick = finding?.is === 'provisional' ? finding.since : undefined;
    const isContested = transcript.records.some(({ isOwn }) => !isOwn);
    return {
      type: 'observed',
      at,
      screen,
      text,
      isAgentRunning,
      location,
      provisionalEchoTick,
      isContested,
      proven,
    };
  }
  const events: Events = candidates.map((candidate) => [candidate.id, eventFor(candidate)]);
  for (const read of findings)
    if (read.is === 'read') events.push([read.id, { type: 'proven', at, evidence: read.evidence }]);
  return events;
}

/** What `readback read` printed to the agent: the text in its transcript or, with none, the code in its pane. */
function readCodeSource({ now, screen, unread, transcriptWith }: EvidenceInput): Finding[] {
  if (!screen || unread.length === 0) return [];
  const conversation = withoutWhitespace(screen.reading.history.map(({ text }) => text).join(''));
  return unread.flatMap((message) => {
    const { id, code } = message;
    const place = transcriptWith ? transcriptWith(message) : conversation.includes(code) && 'its pane';
    const lines = [`the ${transcriptWith ? 'text' : 'code'} of its read showed in ${place}`];
    return place ? { id, is: 'read', evidence: { kind: 'read', at: now, lines } } : [];
  });
}
