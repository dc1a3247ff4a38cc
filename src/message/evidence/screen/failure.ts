import type { Failure } from '../../../agents/profile.ts';
import { boxHolds } from '../box.ts';
import type { AgentScreen, Candidate } from '../source.ts';
import { findEchoes, type Line, linesOf } from './echoes.ts';
import { newLines } from './new-echoes.ts';

const MAX_ROWS = 4;

/** The conversation says that no turn came of its latest prompt. */
export interface ShownFailure {
  kind: Failure['kind'];
  /** In the agent's or the hook's own words. */
  words: string;
}

/** A failure that has appeared since this message's key, with nothing submitted after it. */
export function newFailure(
  { text, tracking, watch, location }: Candidate,
  screen: AgentScreen,
): ShownFailure | undefined {
  const lines = linesOf(screen.reading.history);
  const found =
    (watch || location === 'box') && tracking.presses > 0 ? latestFailure(lines, screen) : undefined;
  const before = tracking.baselines.at(-1)?.rows ?? [];
  if (!found || !newLines(linesOf(before), lines).includes(found.line)) return undefined;
  // Right below the echo of another text, it is the refusal of that one.
  const place = lines.indexOf(found.line);
  const isBelowAnEcho = lines.slice(0, place).findLast(({ opens }) => opens !== null)?.opens === 'user';
  return isBelowAnEcho && location !== 'box' && !findEchoes(lines, text).some(({ end }) => end === place)
    ? undefined
    : found;
}

/** A failure that follows the echo of a delivered text, or that has put the text back in the box. */
export function failureAfterEcho(text: string, screen: AgentScreen): ShownFailure | undefined {
  const lines = linesOf(screen.reading.history);
  const found = latestFailure(lines, screen);
  if (!found) return undefined;
  const isBelowEcho = findEchoes(lines, text).at(-1)?.end === lines.indexOf(found.line);
  return isBelowEcho || (found.kind === 'refused' && boxHolds(screen, text)) ? found : undefined;
}

function latestFailure(
  lines: Line[],
  { failures }: AgentScreen,
): (ShownFailure & { line: Line }) | undefined {
  const latest = lines.slice(lines.findLastIndex(({ opens }) => opens === 'user') + 1);
  const kindOf = ({ opens, text }: Line): Failure['kind'] | undefined =>
    opens === 'other' ? failures.find(({ match }) => match.test(text))?.kind : undefined;
  const line = latest.findLast(kindOf);
  const kind = line && kindOf(line);
  if (!kind) return undefined;
  const entry = latest.slice(latest.indexOf(line));
  const rows = entry.slice(0, Math.min(entry.findIndex(({ closes }) => closes) + 1, MAX_ROWS));
  return { kind, line, words: rows.map(({ text }) => text.trim()).join(' ') };
}
