import type { PaneFacts } from '../screen/frame.ts';
import { hasColours, isGrey, styleAt } from '../screen/looks.ts';
import type { Row, Span, Style } from '../screen/rows.ts';
import { type Colour, PLAIN } from '../screen/style.ts';
import type { Box } from './box.ts';
import type { GhostShape, Profile } from './profile.ts';

/** A box's text, parted into what someone typed and what the agent only suggests. */
export interface BoxText {
  typed: string;
  ghost: string;
}

interface Surroundings {
  rows: Row[];
  pane: PaneFacts;
  /** The profile's `emptyCue` holds. */
  saysEmpty: boolean;
}

const HAS_LOOK: Record<GhostShape['looks'][number], (style: Style) => boolean> = {
  dim: ({ dim }) => dim,
  italic: ({ italic }) => italic,
  grey: ({ fg }) => isGrey(fg),
};

export function readBoxText(box: Box, profile: Profile, around: Surroundings): BoxText {
  const spans = box.lines.flatMap((line, at) =>
    at === 0 ? line.spans : [{ text: '\n', style: PLAIN }, ...line.spans],
  );
  const text = textOf(spans).trimEnd();
  const start = ghostStart(spans, box, profile.ghost, around);
  const ghost = text.slice(start);
  const squeezed = ghost.replace(/\s/g, '');
  // Some themes dim the marker of a folded paste, which is typed text all the same.
  const isMarker = squeezed === ']' || profile.handling.markers.some(({ pattern }) => pattern.test(squeezed));
  if (isMarker) return { typed: text, ghost: '' };
  return { typed: text.slice(0, start).trimEnd(), ghost: ghost.trim() };
}

/** Colours decide where there are any. Without them it takes known words or a cue, and a cursor that agrees. */
function ghostStart(
  spans: Span[],
  box: Box,
  shape: GhostShape,
  { rows, pane, saysEmpty }: Surroundings,
): number {
  const text = textOf(spans);
  const inked = spans.filter((span) => span.text.trim() !== '');
  const moved = cursorHasMoved(box, rows, pane);
  const faintFrom = faintTailStart(spans, faintness(box, rows, shape));
  if (faintFrom !== null) return moved && text.slice(0, faintFrom).trim() === '' ? text.length : faintFrom;
  if (moved || box.clipped) return text.length;

  const coloured = hasColours(rows.slice(box.top));
  const known = shape.words?.test(text.trim().replace(/\s+/g, ' ')) === true;
  // Some placeholders are set in, to leave room for the cursor.
  if (known && text.startsWith(' ')) return 0;
  const muted = inked.every(({ style }) => style.inverse || style.dim || isGrey(style.fg));
  const isGhost = coloured
    ? inked.some(({ style }) => !style.inverse) && muted && (known || saysEmpty)
    : known || saysEmpty;
  return isGhost ? 0 : text.length;
}

/** Tells the styles of ghost text. A look that covers the whole box is a reset that got lost, and says nothing. */
function faintness(box: Box, rows: Row[], shape: GhostShape): (style: Style) => boolean {
  const drawn = rows.slice(box.top, box.first + 1).flatMap(({ spans }) => spans);
  const colour = hintColour(rows.slice(box.end), shape);
  const looks = [
    ...shape.looks.map((look) => HAS_LOOK[look]),
    ({ fg }: Style) => fg !== null && fg === colour,
  ];
  const telling = looks.filter((has) => !drawn.every(({ style }) => has(style) && !looksLikeCursor(style)));
  return (style) => telling.some((has) => has(style));
}

function hintColour(footer: Row[], { colourOf }: GhostShape): Colour {
  const row = footer.find(({ text }) => colourOf?.test(text));
  return row && colourOf ? styleAt(row, row.text.search(colourOf)).fg : null;
}

/** Where the text turns faint for good. A cursor that the agent draws on the first faint letter is part of it. */
function faintTailStart(spans: Span[], isFaint: (style: Style) => boolean): number | null {
  const solid = spans.findLastIndex(({ text, style }) => text.trim() !== '' && !isFaint(style));
  if (textOf(spans.slice(solid + 1)).trim() === '') return null;
  const before = spans[solid];
  const isCursor = before && looksLikeCursor(before.style) && [...before.text].length === 1;
  return textOf(spans.slice(0, isCursor ? solid : solid + 1)).length;
}

/** Whether the terminal's cursor, or one that the agent draws, is in the box and past the start of its text. */
function cursorHasMoved(box: Box, rows: Row[], { cursor_x: x, cursor_y: y }: PaneFacts): boolean {
  const [row, line] = [rows[box.first], box.lines[0]];
  if (row && line?.text && looksLikeCursor(styleAt(row, box.prompt.length + line.text.length))) return true;
  if (x === null || y === null || y < box.first || y >= box.first + box.lines.length) return false;
  return y > box.first || x > box.prompt.length;
}

function looksLikeCursor({ inverse, underline }: Style): boolean {
  return inverse || underline;
}

function textOf(spans: Span[]): string {
  return spans.map((span) => span.text).join('');
}
