import { parseRows } from '../../src/screen/rows.ts';

const GREENS = [2, 10];

/** Each run of green text on a screen. */
export function greenText(ansi: string) {
  return parseRows(ansi)
    .flatMap(({ spans }) => spans)
    .filter(
      ({ text, style }) => text.trim() && GREENS.some((green) => green === style.fg || green === style.bg),
    )
    .map(({ text }) => text.trim());
}
