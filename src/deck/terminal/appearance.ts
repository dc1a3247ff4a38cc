/** Ink writes each colour as a sequence of its own, so removing these leaves bold, dim and inverse. */
const COLOUR = /\x1b\[(?:[349]\d|10\d)(?:;\d+)*m/g;

/** Each ASCII character, and the glyphs that it replaces. One cell for one, so no layout changes. */
const ASCII_GLYPHS: Record<string, string> = {
  '-': '─━═╌┄–—·',
  '|': '│┃║▌▎▏',
  '>': '▸▶›❯→',
  '<': '◂◀‹←↵',
  '^': '↑▲↕',
  v: '↓▼',
  o: '○',
  '%': '◐◷',
  '#': '✎',
  '=': '⊘',
  '@': '✉',
  '+': '✓',
  x: '×✗',
  '~': '…',
  '"': '“”',
  "'": '‘’',
};
const ASCII_OF = new Map(
  Object.entries(ASCII_GLYPHS).flatMap(([ascii, glyphs]) =>
    Array.from(glyphs, (glyph) => [glyph, ascii] as const),
  ),
);
const BOX_DRAWING = /[\u2500-\u257f]/;
// Punctuation and symbols of one cell. Letters and emoji belong to somebody's text, and stay.
const GLYPH = /(?!\p{Emoji_Presentation})[·×\u2010-\u2027\u2039\u203a\u2190-\u2bff](?!\ufe0f)/gu;

function inAscii(frame: string): string {
  return frame.replace(GLYPH, (glyph) => ASCII_OF.get(glyph) ?? (BOX_DRAWING.test(glyph) ? '+' : '*'));
}

/** An unset locale does not mean ASCII: containers often have none, under a terminal that speaks UTF-8. */
function wantsAscii({ READBACK_ASCII, LC_ALL, LC_CTYPE, LANG }: NodeJS.ProcessEnv): boolean {
  if (READBACK_ASCII) return READBACK_ASCII !== '0';
  const locale = LC_ALL || LC_CTYPE || LANG;
  return locale ? !/utf-?8/i.test(locale) : false;
}

/** Ink's output, without colour under NO_COLOR, and in ASCII where the locale or READBACK_ASCII asks. */
export function adapt(frame: string, env: NodeJS.ProcessEnv): string {
  const coloured = env.NO_COLOR ? frame.replace(COLOUR, '') : frame;
  return wantsAscii(env) ? inAscii(coloured) : coloured;
}
