import type { State } from '../../agents/reading.ts';
import { type Session, START_UP_MS } from '../../agents/transcripts/format.ts';
import type { Said } from './read.ts';

/** A screen draws Markdown's signs in its own way, and opencode drops vowel signs. */
const NOT_A_LETTER = /[^\p{L}\p{N}]+/gu;
const SAMPLE_CHARS = 40;
const SAMPLED_LINES = 3;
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

  const shown =
    only(possible.filter(({ hasTitle }) => hasTitle)) ??
    // Two Geminis got the same prompt. Ours has drawn its answer but not saved it, so the other's file would match.
    bestMatch(
      possible.filter((session) => !(opened && isAnothers(session))),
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

  const ownerOf = (session: SessionFacts): Owner => {
    if (session === own) return 'own';
    if (!possible.includes(session) || isAnothers(session)) return 'other';
    // After `/new`, the title and the screen show the old session for a moment. So a newer one may be ours too.
    const isOlder = own !== undefined && own === shown && (session.openedAt ?? Infinity) < own.saidAt;
    return isOlder && beside?.length !== 0 ? 'other' : 'unsure';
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

/** How far a pane shows a transcript's last turns. */
interface ScreenMatch {
  /** How many entries show in order, back from the last answer or refusal. */
  depth: number;
  /** What shows is more than a stock answer such as "Done.": it has its prompt, is long, or is a refusal. */
  isDistinctive: boolean;
  /** The transcript holds an answer or a refusal. */
  hasAnswer: boolean;
}

export function lettersOf(text: string): string {
  return text.normalize('NFC').replace(NOT_A_LETTER, '');
}

export function lettersIn(rows: { text: string }[]): string {
  return lettersOf(rows.map(({ text }) => text).join(''));
}

/** A prompt that has no answer yet is passed over: a pane that dropped the same text shows its echo too. */
export function screenMatchOf(newestFirst: Said[], screenLetters: string): ScreenMatch {
  const said = newestFirst.filter(({ text = '' }) => lettersOf(text));
  const answer = said.findIndex(({ is }) => is !== 'prompt');
  const match = { depth: 0, isDistinctive: false, hasAnswer: answer >= 0 };
  let above = screenLetters;
  for (const { is, text = '' } of answer < 0 ? [] : said.slice(answer)) {
    const at = samplesOf(text)
      .map((sample) => above.lastIndexOf(sample))
      .find((index) => index >= 0);
    if (at === undefined) break;
    match.depth += 1;
    match.isDistinctive ||= is !== 'words' || lettersOf(text).length >= 2 * SAMPLE_CHARS;
    above = above.slice(0, at);
  }
  return match;
}

/** The end of a text, and its ends without the last line or two, which may hold a link or a code fence's name. */
function samplesOf(text: string): string[] {
  const lines = text.split('\n').map(lettersOf).filter(Boolean);
  return Array.from({ length: SAMPLED_LINES }, (_, dropped) =>
    lines
      .slice(0, Math.max(0, lines.length - dropped))
      .join('')
      .slice(-SAMPLE_CHARS),
  ).filter((sample, dropped) => dropped === 0 || sample.length === SAMPLE_CHARS);
}
