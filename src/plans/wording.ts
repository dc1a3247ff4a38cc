import { oneLine } from '../system/text.ts';
import type { PlanStep } from './progress.ts';
import { needsPerson, standingOf } from './report.ts';

// The words of a plan's tree, for the CLI and the deck.

/** A long chain would otherwise walk off the screen. */
const MOST_INDENTS = 6;
const NAMES_SHOWN = 5;

/** Its name, on its branch of the tree. */
export function stepLabel({ step, depth }: PlanStep): string {
  return depth > 0 ? `${'  '.repeat(Math.min(depth, MOST_INDENTS) - 1)}└ ${step}` : step;
}

export function stepState(entry: PlanStep): string {
  return entry.outcome === 'answered' && !needsPerson(entry) ? 'answered' : standingOf(entry);
}

export function stepNote(entry: PlanStep): string {
  const { awaits, reason, note, mended, answerPreview } = entry;
  const after = awaits.length > 0 && `after ${listOf(awaits)}`;
  const isOnlyAfter = after && (reason === 'after' || reason === 'held');
  return oneLine([after, !isOnlyAfter && note, mended, answerPreview].filter(Boolean).join(' · '));
}

export function listOf(names: string[]): string {
  const rest = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return `${oneLine(names.slice(0, NAMES_SHOWN).join(', '))}${rest}`;
}
