import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { type Store, UNREADABLE } from '../../agents/transcripts/store.ts';
import type { Observation } from '../observation.ts';
import { pathsIn, storeOf } from './locate.ts';
import { conditionOf } from './log.ts';
import { tiesIn } from './own.ts';
import type { TranscriptView } from './tail.ts';
import type { Tie } from './tie.ts';

/** What proves a delivery to an agent. */
export interface Witness {
  kind: 'transcript' | 'screen';
  reason: string;
  /** The transcript that is certainly its own. */
  path: string | null;
}

/** `ties` costs a look at every process, and is asked only where it matters. */
export function stateOf(
  format: TranscriptFormat,
  store: Store,
  ties: () => Map<string, Tie>,
): TranscriptView['state'] {
  if (store.tie === 'none') return 'none';
  const isCandidate = (path: string): boolean => {
    if (store.tie === 'process') return true;
    // Where saving may be off, only a transcript of its own shows that it is on.
    if (store.isOptional) return ties().get(path) === 'own';
    return store.sessions.some((session) => session.path === path && session.cwd === store.cwd);
  };
  let isUnreadable = false;
  for (const path of pathsIn(store).toReversed()) {
    const condition = conditionOf(format, path);
    if (condition === 'known' && isCandidate(path)) return 'readable';
    isUnreadable ||= condition === 'unreadable';
  }
  if (isUnreadable) return 'none';
  return store.tie === 'process' && store.hasPromptHook ? 'readable' : 'awaited';
}

export function witnessOf(agent: Observation): Witness {
  const [format, store] = [agent.profile.transcript, storeOf(agent)];
  if (format?.isLate)
    return { kind: 'screen', reason: 'it writes its transcript only after a turn', path: null };
  const ties = tiesIn(store, agent);
  if (!format || stateOf(format, store, () => ties) === 'none')
    return { kind: 'screen', reason: (store.tie === 'none' ? store : UNREADABLE).reason, path: null };
  const written = (tie: Tie): string | undefined =>
    [...ties.keys()].findLast((path) => ties.get(path) === tie && conditionOf(format, path) === 'known');
  const path = written('own') ?? null;
  return {
    kind: 'transcript',
    reason: reasonFor(store, path !== null, written('unsure') !== undefined),
    path,
  };
}

function reasonFor(store: Store, isTied: boolean, isDoubtful: boolean): string {
  if (isTied) return store.tie === 'process' ? 'its process names the file' : 'no other agent fits it';
  return isDoubtful
    ? 'another agent may have written it, so the echo must show too'
    : 'its next message should create one; if not, the screen decides';
}
