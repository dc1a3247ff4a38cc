import type { State } from '../../agents/reading.ts';
import { type Session, START_UP_MS } from '../../agents/transcripts/store.ts';
import type { Fit } from './fit.ts';

/** The writer of a record as new as this is taken to be still running. */
const FRESH_MS = 2000;

/** `unsure`: another agent of the kind could have written it. */
export type Tie = 'own' | 'unsure' | 'other';

export interface Rival {
  cwd: string;
  startedAt: number;
}

export interface SessionFacts extends Session {
  fit: Fit;
  /** The time of its last entry, or 0. */
  saidAt: number;
}

export interface PaneFacts extends Rival {
  state: State;
  now: number;
  opensAtStart: boolean;
}

/** Whose each session of a shared store is. `rivals` is undefined where the machine's processes cannot be listed. */
export function tiesOf(
  pane: PaneFacts,
  sessions: SessionFacts[],
  rivals: Rival[] | undefined,
): Map<string, Tie> {
  const beside = rivals?.filter(({ cwd }) => cwd === pane.cwd);
  const here = sessions.filter(({ cwd }) => cwd === pane.cwd);
  const openers = openersOf(beside && pane.opensAtStart ? [pane, ...beside] : [], here);
  const isElsewhere = ({ cwd }: Session): boolean =>
    cwd !== pane.cwd && !!rivals?.some((each) => each.cwd === cwd);
  const isRivals = (session: SessionFacts): boolean => (openers.get(session) ?? pane) !== pane;
  const possible = sessions.filter((session) => session.hasTitle !== false && !isElsewhere(session));
  const opened = possible.find((session) => openers.get(session) === pane && mayBeShown(session, pane));

  const shown =
    only(possible.filter(({ hasTitle }) => hasTitle)) ??
    // A pane that has drawn an answer which its transcript still lacks fits a rival's equal turn better.
    bestFit(
      possible.filter((session) => !(opened && isRivals(session))),
      pane,
    );
  const own =
    beside?.length === 0
      ? (shown ??
        likeliest(
          possible.filter(({ cwd }) => cwd === pane.cwd),
          pane,
        ))
      : (shown ?? opened);

  const tieOf = (session: SessionFacts): Tie => {
    if (session === own) return 'own';
    if (!possible.includes(session) || isRivals(session)) return 'other';
    // One that was opened since this pane's last turn may be its `/new`. A title or a screen can be a moment behind.
    const isOlder = own !== undefined && own === shown && (session.openedAt ?? Infinity) < own.saidAt;
    return isOlder && beside?.length !== 0 ? 'other' : 'unsure';
  };
  return new Map(sessions.map((session) => [session.path, tieOf(session)]));
}

/** Each agent's first session, where no other agent was starting when it was opened. */
function openersOf(agents: Rival[], sessions: SessionFacts[]): Map<SessionFacts, Rival> {
  const openers = new Map<SessionFacts, Rival>();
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

function bestFit(sessions: SessionFacts[], { state }: PaneFacts): SessionFacts | undefined {
  const fitting = sessions.filter(({ fit }) => fit.isDistinctive);
  const depth = Math.max(...fitting.map(({ fit }) => fit.depth));
  return only(state === 'idle' ? fitting.filter(({ fit }) => fit.depth === depth) : fitting);
}

/** An agent with no live rival may have had one, such as a `gemini -p`, so the newest session need not be its own. */
function likeliest(sessions: SessionFacts[], pane: PaneFacts): SessionFacts | undefined {
  const isWorking = pane.state === 'busy' || pane.state === 'blocked';
  const [newest, ...older] = sessions
    .filter(
      ({ fit, saidAt }) =>
        pane.now - saidAt < FRESH_MS ||
        fit.depth > 0 ||
        (sessions.length === 1 && (isWorking || saidAt === 0)),
    )
    .sort((a, b) => b.saidAt - a.saidAt);
  if (!newest || pane.now - newest.saidAt < FRESH_MS) return newest;
  // One agent's sessions follow each other. Two that overlap had two writers.
  return older.every(({ saidAt }) => saidAt <= (newest.openedAt ?? 0)) ? newest : undefined;
}

/** An idle pane that does not show a session's last answer has left that session. */
function mayBeShown({ fit }: SessionFacts, { state }: PaneFacts): boolean {
  return state !== 'idle' || !fit.hasAnswer || fit.depth > 0;
}

function only<Item>(items: Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}
