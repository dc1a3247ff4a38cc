import { stripControls } from '../../system/ansi/plain.ts';
import type { DeckState } from '../store/state.ts';
import { wrapLine } from '../text/wrap.ts';

/** The border and a space, on each side. */
const MARGINS = 4;

const PARTIAL_WARNINGS = {
  submit: 'The box may hold more than shows here. All of it will be submitted.',
  clear: 'The box may hold more than shows here. All of it will be erased, and only this part is kept.',
};

export interface ConfirmRow {
  text: string;
  isWarning: boolean;
}

/** The text that awaits a yes or a no, wrapped, under a warning if it may not be the whole. */
export function confirmRows({ confirmation, size }: DeckState): ConfirmRow[] {
  if (!confirmation) return [];
  const { action, draft, isPartial } = confirmation;
  const rowsOf = (lines: string[], isWarning: boolean): ConfirmRow[] =>
    lines.flatMap((line) => wrapLine(line, size.width - MARGINS)).map((text) => ({ text, isWarning }));
  return [
    ...rowsOf(isPartial ? [PARTIAL_WARNINGS[action]] : [], true),
    ...rowsOf(stripControls(draft).split('\n'), false),
  ];
}
