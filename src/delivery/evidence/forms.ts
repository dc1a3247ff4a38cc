import {
  type Echo,
  findEchoes,
  type Line,
  linesOf,
  MARKDOWN,
  wordsOf,
  wordsOnly,
} from '../../agents/echoes.ts';
import type { AgentScreen } from '../../agents/failures.ts';
import { ANY_MARKER, hasChips, isMarker, MIN_MATCH_CHARS } from '../../agents/pasted.ts';
import { withoutWhitespace } from '../../system/text.ts';
import type { Baseline } from '../paste.ts';
import { newEchoes } from './new-echoes.ts';
import type { Candidate, EvidenceInput } from './source.ts';

// The forms that the echo of a message can take.

const LONGEST_QUEUE = 10;

export type EchoInput = AgentScreen & Pick<EvidenceInput, 'now' | 'otherTexts'>;

/** A way of reading a screen, applied alike to the baselines and to the latest look. */
type View = (screen: Line[]) => Line[];

/** The echoes that are new to every screen on which the message is known not to have been taken yet. */
export function unseenEchoes(
  candidate: Candidate,
  text: string,
  lines: Line[],
  view: View = (same) => same,
): Echo[] {
  const [first = [], ...others] = baselinesOf(candidate).map(({ rows }) =>
    newEchoes(view(linesOf(rows)), view(lines), text),
  );
  return first.filter(({ start }) => others.every((echoes) => echoes.some((echo) => echo.start === start)));
}

/** Where a queue is taken as one message, only its first part has the echo mark. The rest may be drawn later. */
export function joinedEchoes(candidate: Candidate, lines: Line[], look: EchoInput): Echo[] {
  if (!candidate.awaited.busyAtPress) return [];
  const earlier = look.otherTexts(candidate.id).slice(-LONGEST_QUEUE);
  const marked: View = (screen) => earlier.reduce(withMarkAfter, screen);
  return unseenEchoes(candidate, candidate.text, lines, marked).filter(({ whole }) => whole);
}

/** An agent that renders its echo as Markdown drops marks such as `**`, and leaves the words. */
export function renderedEchoes(candidate: Candidate, otherCandidates: Candidate[], lines: Line[]): Echo[] {
  const { text, shown } = candidate;
  if (shown === null || !MARKDOWN.test(text)) return [];
  return unseenEchoes(candidate, wordsOf(text), lines, wordsOnly).filter(
    ({ part }) => part !== '' && otherCandidates.every((other) => !wordsOf(other.text).includes(part)),
  );
}

/**
 * The draft was folded, so we don't know its text. Accept any new echo, but only from an idle agent: a busy one
 * may be echoing its queue.
 */
export function partlyHiddenEchoes(candidate: Candidate, lines: Line[]): Echo[] {
  const { text, awaited, location } = candidate;
  if (!awaited.partlyHidden || awaited.presses === 0 || awaited.busyAtPress || location !== 'nowhere')
    return [];
  return candidateTexts(text, lines).flatMap((passage) => unseenEchoes(candidate, passage, lines));
}

/** Where the box showed an image's chip in place of its path, so does the echo. In some agents, a paste marker too. */
export function chipEchoes(candidate: Candidate, lines: Line[], { input }: EchoInput): Echo[] {
  const { shown } = candidate;
  return shown !== null && (input.echoesMarker ? isMarker(shown, input) : hasChips(shown))
    ? unseenEchoes(candidate, shown, lines).filter(({ whole }) => whole)
    : [];
}

function withMarkAfter(screen: Line[], text: string): Line[] {
  const ends = findEchoes(screen, text).map(({ end }) => end);
  return screen.map((line, index) =>
    line.opens === null && ends.includes(index) ? { ...line, opens: 'user' } : line,
  );
}

function baselinesOf({ awaited, watch }: Candidate): Baseline[] {
  if (!watch) return awaited.baselines;
  const [recent] = watch.baselines;
  // Our tall text in the box can hide an old echo, which returns as the box empties. So the older baselines count too.
  const stillNeeded = awaited.baselines.filter(
    (baseline) => watch.seenIn === 'box' || baseline.tick > recent.tick,
  );
  return [recent, ...stillNeeded];
}

/** The passages that could be the whole of a partly hidden draft: each holds all of it that showed. */
function candidateTexts(draft: string, lines: Line[]): string[] {
  const parts = withoutWhitespace(draft).split(ANY_MARKER);
  return lines.flatMap(({ opens }, start) => {
    if (opens !== 'user' && !(opens === null && start === 0)) return [];
    const rest = lines.slice(start).map(({ compact }) => compact);
    const length = lines.slice(start).findIndex(({ closes }) => closes) + 1;
    const passage = rest.slice(0, length).join('');
    const holdsParts = parts.every((part) => rest.join('').includes(part));
    return holdsParts && !ANY_MARKER.test(passage) && rest.join('').length >= MIN_MATCH_CHARS
      ? [passage]
      : [];
  });
}
