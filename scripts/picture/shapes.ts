export const CELL = { width: 9, height: 20 } as const;

// Fonts disagree on how tall these characters are, so they are drawn, as paths from the cell's top left corner.
// A line runs along the middle of a pixel, which keeps it sharp.
const STROKES: Record<string, string> = {
  '─': 'm0 10.5h9',
  '│': 'm4.5 0v20',
  '╭': 'm4.5 20v-5q0-4.5 4.5-4.5',
  '╮': 'm4.5 20v-5q0-4.5-4.5-4.5',
  '╰': 'm4.5 0v6q0 4.5 4.5 4.5',
  '╯': 'm4.5 0v6q0 4.5-4.5 4.5',
  '┌': 'm4.5 20v-9.5h4.5',
  '┐': 'm4.5 20v-9.5h-4.5',
  '└': 'm4.5 0v10.5h4.5',
  '┘': 'm4.5 0v10.5h-4.5',
  '├': 'm4.5 0v20m0-9.5h4.5',
  '┤': 'm4.5 0v20m0-9.5h-4.5',
};

const FILLS: Record<string, string> = {
  '█': 'h9v20h-9z',
  '▀': 'h9v10h-9z',
  '▄': 'm0 10h9v10h-9z',
  '▌': 'h4.5v20h-4.5z',
  '▐': 'm4.5 0h4.5v20h-4.5z',
};

export function shapeOf(glyph: string): { paint: 'stroke' | 'fill'; path: string } | null {
  if (STROKES[glyph]) return { paint: 'stroke', path: STROKES[glyph] };
  return FILLS[glyph] ? { paint: 'fill', path: FILLS[glyph] } : null;
}
