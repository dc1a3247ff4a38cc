import type { State } from '../../agents/reading.ts';
import { type Session, START_UP_MS } from '../../agents/transcripts/format.ts';
import type { ScreenMatch } from './screen-match.ts';

/** The writer of a record as new as this is taken to be still running. */
const FRESH_MS = 2000;

/** `unsure`: another agent of the kind could have written it. */
export type Owner = 'own' | 'unsure' | 'other';

/** A live agent that writes to a shared location. */
export interface Candidate {
  cwd: string;
  startedAt: number;
}

interface SessionFacts extends Session {
  match: ScreenMatch;
  /** The time of its last entry, or 0. */
  saidAt: number;
}

interface PaneFacts extends Candidate {
  state: State;
  now: number;
  opensAtStart: boolean;
}

/** Whose each session of a shared location is. `others` is undefined where the machine's processes cannot be listed. */
export function ownersOf(
  pane: PaneFacts,
  sessions: SessionFacts[],
  others: Candidate[] | undefined,
): Map<string, Owner> {
  const beside = others?.filter(({ cwd }) => cwd === pane.cwd);
  const here = sessions.filter(({ cwd }) => cwd === pane.cwd);
  const openers = openersOf(beside && pane.opensAtStart ? [pane, ...beside] : [], here);
  const isElsewhere = ({ cwd }: Session): boolean =>
    cwd !== pane.cwd && !!others?.some((each) => each.cwd === cwd);
  const isAnothers = (session: SessionFacts): boolean => (openers.get(session) ?? pane) !== pane;
  const possible = sessions.filter((session) => session.hasTitle !== false && !isElsewhere(session));
  const opened = possible.find((session) => openers.get(session) === pane && mayBeShown(session, pane));

  // Two Geminis got the same prompt. Ours has drawn its answer but not saved it, so the other's file would match.
  const unclaimed = possible.filter((session) => !(opened && isAnothers(session)));
  const shown = only(possible.filter(({ hasTitle }) => hasTitle)) ?? bestMatch(unclaimed, pane);
  const isAlone = beside?.length === 0;
  const possibleHere = here.filter((session) => possible.includes(session));
  const own = shown ?? (isAlone ? likeliest(possibleHere, pane) : opened);

  const ownerOf = (session: SessionFacts): Owner => {
    if (session === own) return 'own';
    if (!possible.includes(session) || isAnothers(session)) return 'other';
    // After `/new`, the title and the screen show the old session for a moment. So a newer one may be ours too.
    const isOlder = own !== undefined && own === shown && (session.openedAt ?? Infinity) < own.saidAt;
    return isOlder && !isAlone ? 'other' : 'unsure';
  };
  return new Map(sessions.map((session) => [session.path, ownerOf(session)]));
}

/** Each agent's first session, where no other agent was starting when it was opened. */
function openersOf(agents: Candidate[], sessions: SessionFacts[]): Map<SessionFacts, Candidate> {
  const openers = new Map<SessionFacts, Candidate>();
  for (const session of sessions.toSorted((a, b) => (a.openedAt ?? 0) - (b.openedAt ?? 0))) {
    const at = session.openedAt ?? 0;
    const starting = agents.filter(
      (agent) =>
        at >= agent.startedAt && at - agent.startedAt < START_UP_MS && ![...openers.values()].includes(agent),
    );
    const opener = only(starting);
    if (opener) openers.set(session, opener);
  }
  return openers;
}

function bestMatch(sessions: SessionFacts[], { state }: PaneFacts): SessionFacts | undefined {
  const matching = sessions.filter(({ match }) => match.isDistinctive);
  const depth = Math.max(...matching.map(({ match }) => match.depth));
  return only(state === 'idle' ? matching.filter(({ match }) => match.depth === depth) : matching);
}

/** A `gemini -p` may have run here and exited, so even a lone agent need not own the newest session. */
function likeliest(sessions: SessionFacts[], pane: PaneFacts): SessionFacts | undefined {
  const isWorking = pane.state === 'busy' || pane.state === 'blocked';
  const [newest, ...older] = sessions
    .filter(
      ({ match, saidAt }) =>
        pane.now - saidAt < FRESH_MS ||
        match.depth > 0 ||
        (sessions.length === 1 && (isWorking || saidAt === 0)),
    )
    .sort((a, b) => b.saidAt - a.saidAt);
  if (!newest || pane.now - newest.saidAt < FRESH_MS) return newest;
  // One agent's sessions follow each other. Two that overlap had two writers.
  return older.every(({ saidAt }) => saidAt <= (newest.openedAt ?? 0)) ? newest : undefined;
}

/** An idle pane that does not show a session's last answer has left that session. */
function mayBeShown({ match }: SessionFacts, { state }: PaneFacts): boolean {
  return state !== 'idle' || !match.hasAnswer || match.depth > 0;
}

function only<Item>(items: Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}
