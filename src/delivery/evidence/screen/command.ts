import { linesOf } from '../../../agents/echoes.ts';
import type { AgentScreen } from '../../../agents/failures.ts';
import type { Evidence } from '../../progress.ts';
import type { Candidate } from '../source.ts';
import { continues } from './new-echoes.ts';

/** Without `--slash`, a text that starts with `/` is typed with "Note: " in front. */
export function isCommand({ text }: Pick<Candidate, 'text'>): boolean {
  return text.startsWith('/');
}

/**
 * `/clear` wipes its own echo, and `/model` opens a menu. In an idle agent that we watched, nothing but our key
 * can have done either. A line such as "Unknown command" is no effect.
 */
export function commandEffect(
  { tracking, watch, location }: Candidate,
  { reading }: AgentScreen,
  at: number,
): Evidence | undefined {
  if (!watch || tracking.presses === 0 || tracking.busyAtPress || location !== 'nowhere') return undefined;
  const effect = (line: string): Evidence => ({ kind: 'echo', at, lines: [line] });
  if (reading.state === 'blocked' && !reading.draft) return effect('the command opened a menu');
  const before = linesOf(tracking.baselines.at(-1)?.rows ?? []);
  const isReplaced = reading.state === 'idle' && !continues(before, linesOf(reading.history));
  return isReplaced ? effect('the command replaced the conversation') : undefined;
}
