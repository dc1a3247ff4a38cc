import { stripControls } from '../../screen/plain.ts';
import type { DeckState } from '../store/state.ts';
import { wrapLine } from '../text/cells.ts';

/** The border and a space, on each side. */
const MARGINS = 4;

/** The whole of the text that awaits a yes or a no, wrapped. */
export function confirmRows({ confirmation, size }: DeckState): string[] {
  if (!confirmation) return [];
  return stripControls(confirmation.draft)
    .split('\n')
    .flatMap((line) => wrapLine(line, size.width - MARGINS));
}
