import { findEchoes, type Line, linesOf } from './echoes.ts';
import { boxHolds } from './pasted.ts';
import type { FailureShape as Failure } from './profile.ts';
import type { Screen } from './reading.ts';

export interface AgentScreen extends Screen {
  failures: Failure[];
  /** The agent draws a waiting message like an echo, with a tag beside it. */
  tagsQueue: boolean;
}

const MAX_ROWS = 4;

/** The conversation says that no turn came of its latest prompt. */
export interface ShownFailure {
  kind: Failure['kind'];
  /** In the agent's or the hook's own words. */
  words: string;
}

/** A failure that follows the echo of a delivered text, or that has put the text back in the box. */
export function failureAfterEcho(text: string, screen: AgentScreen): ShownFailure | undefined {
  const lines = linesOf(screen.reading.history);
  const found = latestFailure(lines, screen);
  if (!found) return undefined;
  const isBelowEcho = findEchoes(lines, text).at(-1)?.end === lines.indexOf(found.line);
  return isBelowEcho || (found.kind === 'refused' && boxHolds(screen, text)) ? found : undefined;
}

export function failureKindOf(
  line: Line | undefined,
  { failures }: AgentScreen,
): Failure['kind'] | undefined {
  return line?.opens === 'other' ? failures.find(({ match }) => match.test(line.text))?.kind : undefined;
}

export function latestFailure(
  lines: Line[],
  screen: AgentScreen,
): (ShownFailure & { line: Line }) | undefined {
  const latest = lines.slice(lines.findLastIndex(({ opens }) => opens === 'user') + 1);
  const line = latest.findLast((each) => failureKindOf(each, screen));
  const kind = failureKindOf(line, screen);
  if (!line || !kind) return undefined;
  const entry = latest.slice(latest.indexOf(line));
  const rows = entry.slice(0, Math.min(entry.findIndex(({ closes }) => closes) + 1, MAX_ROWS));
  return { kind, line, words: rows.map(({ text }) => text.trim()).join(' ') };
}
