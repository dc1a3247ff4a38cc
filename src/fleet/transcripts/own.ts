import { isRolloutOf } from '../../agents/transcripts/codex.ts';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import type { SharedStore, Store } from '../../agents/transcripts/store.ts';
import type { Observation } from '../observation.ts';
import { fitOf, lettersIn } from './fit.ts';
import { pathsIn, storeOf, writerOf } from './locate.ts';
import { lastEntries } from './log.ts';
import { rivalsOf } from './rivals.ts';
import { type Tie, tiesOf } from './tie.ts';

/** More than a screen shows. */
const LAST_ENTRIES = 12;

/** Whose each of the store's transcripts is, at this look. */
export function tiesIn(store: Store, agent: Observation): Map<string, Tie> {
  const format = agent.profile.transcript;
  if (format && store.tie === 'shared' && store.sessions.length > 0) return sharedTies(store, agent, format);
  return new Map(pathsIn(store).map((path) => [path, 'own']));
}

/** The transcripts that are certainly this agent's. One may not exist until the first message. */
export function ownTranscripts(agent: Observation, store: Store = storeOf(agent)): string[] {
  return [...tiesIn(store, agent)].flatMap(([path, tie]) => (tie === 'own' ? path : []));
}

/** The agent that a tool's `CODEX_THREAD_ID` belongs to, where that is certain. */
export function agentOfThread(threadId: string, agents: Iterable<Observation>): Observation | undefined {
  const holdsThread = (path: string): boolean => isRolloutOf(path, threadId);
  const owners = [...agents].filter((agent) => {
    const store = storeOf(agent);
    return pathsIn(store).some(holdsThread) && ownTranscripts(agent, store).some(holdsThread);
  });
  return owners.length === 1 ? owners[0] : undefined;
}

function sharedTies(store: SharedStore, agent: Observation, format: TranscriptFormat): Map<string, Tie> {
  const { state, history } = agent.reading;
  const letters = lettersIn(history);
  const sessions = store.sessions.map((session) => {
    const entries = lastEntries(format, session.path, LAST_ENTRIES);
    const saidAt = entries.find(({ at }) => at !== undefined)?.at ?? 0;
    return { ...session, fit: fitOf(entries, letters), saidAt };
  });
  const pane = {
    cwd: store.cwd,
    startedAt: writerOf(agent).startedAt,
    state,
    now: Date.now(),
    opensAtStart: !store.opensLate,
  };
  return tiesOf(pane, sessions, rivalsOf(agent, format, store));
}
