import { findEchoes, linesOf } from '../../../agents/echoes.ts';
import { type AgentScreen, latestFailure, type ShownFailure } from '../../../agents/failures.ts';
import type { Candidate } from '../source.ts';
import { newLines } from './new-echoes.ts';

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
