import { type Echo, type Line, linesOf } from '../../agents/echoes.ts';
import { failureKindOf } from '../../agents/failures.ts';
import { isMarker, MIN_MATCH_CHARS } from '../../agents/pasted.ts';
import { withoutWhitespace } from '../../system/text.ts';
import type { Evidence } from '../progress.ts';
import {
  chipEchoes,
  type EchoInput,
  joinedEchoes,
  partlyHiddenEchoes,
  renderedEchoes,
  unseenEchoes,
} from './forms.ts';
import { mayBeSubmitted } from './location.ts';
import { continues } from './new-echoes.ts';
import { type Candidate, isNextInLine, repeatsOf } from './source.ts';

const EVIDENCE_LINES = 8;
/** A person's "Wait..." must not pass for the head of "Wait for the CI run". */
const MIN_PARTIAL_CHARS = 30;

/** Gives each new echo to the one message that it belongs to, if any. Candidates come in the order of typing. */
export function attributeEchoes(typed: Candidate[], look: EchoInput): Map<string, Evidence> {
  const candidates = typed.filter((each) => mayBeSubmitted(each, look));
  const lines = linesOf(look.reading.history);
  const found = new Map<string, Evidence>();
  const used: Echo[] = [];
  const assign = (owners: Candidate[], echo: Echo | undefined): void => {
    if (!echo || failureKindOf(lines[echo.end], look) === 'refused') return;
    if (owners.some((owner) => mayBeAbandoned(echo, owner, lines, look))) return;
    used.push(echo);
    const shown = lines.slice(echo.start, echo.end).map(({ text }) => text);
    for (const { id } of owners) found.set(id, { kind: 'echo', at: look.now, lines: abridged(shown) });
  };
  const isFree = (echo: Echo): boolean =>
    used.every(({ start, end }) => echo.end <= start || echo.start >= end);

  const eligible = candidates.filter((candidate) => mayHaveEchoed(candidate, look));
  const first = eligible.filter((each) => isNextInLine(each, candidates));
  for (const candidate of new Set([...first, ...eligible])) {
    const mayBeEchoOf = (repeat: Candidate): boolean => !found.has(repeat.id) && repeat.location !== 'queue';
    if (repeatsOf(candidate, typed).some(mayBeEchoOf)) continue;
    const otherCandidates = eligible.filter(
      (each) => each !== candidate && each.expected && !found.has(each.id),
    );
    const belongs = (echo: Echo): boolean =>
      isFree(echo) &&
      (echo.whole || isOwnPart(echo, candidate, otherCandidates, look)) &&
      (candidate.watch !== undefined || isUnique(echo.part, candidate, lines, look));
    const exact =
      unseenEchoes(candidate, candidate.text, lines).find(belongs) ??
      joinedEchoes(candidate, lines, look).find(belongs);
    const inexact = (): Echo | undefined =>
      [
        ...renderedEchoes(candidate, otherCandidates, lines).filter(
          (echo) => echo.whole || isOwnPart(echo, candidate, otherCandidates, look),
        ),
        ...partlyHiddenEchoes(candidate, lines),
        ...chipEchoes(candidate, lines, look),
      ].find(isFree);
    assign([candidate], exact ?? (candidate.watch && inexact()));
  }

  // Some agents take everything in their queue as one message, and may draw it before they empty the queue.
  const together = candidates.filter(
    ({ expected, watch, awaited }) => (expected || watch) && awaited.busyAtPress,
  );
  if (together[0] && together.length > 1 && eligible.includes(together[0])) {
    const joined = together.map(({ text }) => text).join('\n');
    const echo = unseenEchoes(together[0], joined, lines).find(({ whole }) => whole);
    const isSure = (each: Candidate): boolean =>
      each.watch !== undefined || isUnique(withoutWhitespace(each.text), each, lines, look);
    assign(together.filter(isSure), echo);
  }
  return found;
}

function mayHaveEchoed({ location, awaited }: Candidate, { tick, reading, input }: EchoInput): boolean {
  if (location === 'queue') return false;
  if (location === 'box' && !input.keepsSentText) return false;
  // A dialog covers the row that says "queued", and the waiting message above it then looks like an echo.
  if (awaited.busyAtPress && reading.state === 'blocked') return false;
  // A look that is older than another process's baseline could show a scrolled-off echo as new.
  return awaited.baselines.every((baseline) => baseline.tick <= tick);
}

/** When a turn is cut, opencode leaves its queue on screen like echoes. Only an answer below one shows it taken. */
function mayBeAbandoned({ end }: Echo, { awaited }: Candidate, lines: Line[], { input }: EchoInput): boolean {
  return (
    Boolean(input.keepsDroppedQueue) &&
    awaited.busyAtPress &&
    !lines.slice(end).some(({ opens }) => opens === 'other')
  );
}

/** A head or a tail must be long, of the kind that this agent draws, watched as it came, and fit no other brief. */
function isOwnPart(
  { part, start }: Echo,
  { text, shown, watch }: Candidate,
  otherCandidates: Candidate[],
  look: EchoInput,
): boolean {
  const { input, reading } = look;
  const isTail = start === 0 && linesOf(reading.history)[0]?.opens === null;
  if (!watch || part.length < MIN_PARTIAL_CHARS || (input.cutsEcho ? isTail : !isTail)) return false;
  // If the box too showed only the end, nothing has shown that the start arrived.
  const showedStart =
    isMarker(shown ?? '', input) || withoutWhitespace(shown ?? '') === withoutWhitespace(text);
  return (
    (showedStart || !isTail) &&
    otherCandidates.every((other) => other.text === text || !withoutWhitespace(other.text).includes(part))
  );
}

/** After a gap or a resize, an old echo could look new. So the words must be on no earlier screen or message. */
function isUnique(part: string, { id, awaited }: Candidate, lines: Line[], look: EchoInput): boolean {
  const earlier = awaited.baselines.map(({ rows }) => linesOf(rows));
  if (earlier.some((screen) => showsFromLineStart(screen, part))) return false;
  const others = look.otherTexts(id).map(withoutWhitespace);
  if (others.some((text) => text.startsWith(part) || text.endsWith(part))) return false;
  return (
    part.length >= MIN_MATCH_CHARS ||
    (awaited.size === look.size && earlier.some((screen) => continues(screen, lines)))
  );
}

function showsFromLineStart(screen: Line[], part: string): boolean {
  const rows = screen.map(({ compact }) => compact);
  return rows.some((_, start) => rows.slice(start).join('').startsWith(part));
}

function abridged(lines: string[]): string[] {
  const half = EVIDENCE_LINES / 2;
  return lines.length <= EVIDENCE_LINES ? lines : [...lines.slice(0, half), '…', ...lines.slice(1 - half)];
}
