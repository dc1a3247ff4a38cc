import { parseRows } from '../../src/system/ansi/rows.ts';

const GREENS = [2, 10];
const REDS = [1, 9];

export const greenText = (ansi: string) => textIn(GREENS, ansi);
export const redText = (ansi: string) => textIn(REDS, ansi);

/** Each run of text in one of these colours. */
function textIn(colours: number[], ansi: string) {
  return parseRows(ansi)
    .flatMap(({ spans }) => spans)
    .filter(
      ({ text, style }) =>
        text.trim() && colours.some((colour) => colour === style.fg || colour === style.bg),
    )
    .map(({ text }) => text.trim());
}
