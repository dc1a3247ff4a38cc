import type { PaneFacts } from '../../system/ansi/frame.ts';
import { hasColours, isGrey, type Row, type Span, type Style, styleAt } from '../../system/ansi/rows.ts';
import { type Colour, PLAIN } from '../../system/ansi/style.ts';
import type { PlaceholderShape, Profile } from '../profile.ts';
import type { Box } from './box.ts';
import type { Page } from './page.ts';

/** A box's text, split into what someone typed and what the agent only suggests. */
export interface BoxText {
  typed: string;
  placeholder: string;
}

interface Surroundings extends Page {
  /** The profile's `emptyHint` holds. */
  saysEmpty: boolean;
}

export const HAS_STYLE: Record<PlaceholderShape['styles'][number], (style: Style) => boolean> = {
  dim: ({ dim }) => dim,
  italic: ({ italic }) => italic,
  grey: ({ fg }) => isGrey(fg),
};

/** tmux 3.3 can hang the tone of 👍🏽 on an empty cell far away, such as one in Grok's box, where it stays. */
const STRAY_SKIN_TONE = /(?<= {2})\p{Emoji_Modifier}+/gu;

export function readBoxText(box: Box, profile: Profile, around: Surroundings): BoxText {
  const spans = box.lines
    .flatMap((line, at) => (at === 0 ? line.spans : [{ text: '\n', style: PLAIN }, ...line.spans]))
    .map((span) => ({ ...span, text: span.text.replace(STRAY_SKIN_TONE, '') }));
  const text = textOf(spans).trimEnd();
  const start = placeholderStart(spans, box, profile.placeholder, around);
  const placeholder = text.slice(start);
  const withoutWhitespace = placeholder.replace(/\s/g, '');
  // Some themes dim the marker of a folded paste, which is typed text all the same.
  const isMarker =
    withoutWhitespace === ']' || profile.input.markers.some(({ match }) => match.test(withoutWhitespace));
  if (isMarker) return { typed: text, placeholder: '' };
  return { typed: text.slice(0, start).trimEnd(), placeholder: placeholder.trim() };
}

/**
 * Where the placeholder starts, or the text's length if there is none. A faint style shows it. Without one, as under
 * NO_COLOR, the cursor must still be at the start, and the profile must know the text or the hint of an empty box.
 */
function placeholderStart(
  spans: Span[],
  box: Box,
  shape: PlaceholderShape,
  { rows, pane, saysEmpty }: Surroundings,
): number {
  const text = textOf(spans);
  const visible = spans.filter((span) => span.text.trim() !== '');
  const moved = cursorHasMoved(box, rows, pane);
  const hint = hintColour(rows.slice(box.end), shape);
  const faintFrom = faintTailStart(spans, faintTest(box, rows, shape, hint));
  // Only the end of Nanocoder's placeholder is faint.
  if (!moved && !box.clipped && hint === null && shape.outline?.test(text)) return 0;
  if (faintFrom !== null) return moved && text.slice(0, faintFrom).trim() === '' ? text.length : faintFrom;
  if (moved || box.clipped) return text.length;

  const coloured = hasColours(rows.slice(box.top));
  const known = shape.words?.test(text.trim().replace(/\s+/g, ' ')) === true;
  // Some placeholders are indented, to leave room for the cursor.
  if (known && text.startsWith(' ')) return 0;
  const muted = visible.every(({ style }) => style.inverse || style.dim || isGrey(style.fg));
  const isPlaceholder = coloured
    ? visible.some(({ style }) => !style.inverse) && muted && (known || saysEmpty)
    : known || saysEmpty;
  return isPlaceholder ? 0 : text.length;
}

/** Tests for a placeholder's style. If the box's edge and prompt are dim too, a reset was lost, so dim is ignored. */
function faintTest(box: Box, rows: Row[], shape: PlaceholderShape, hint: Colour): (style: Style) => boolean {
  const drawn = rows.slice(box.top, box.first + 1).flatMap(({ spans }) => spans);
  const tests = [
    ...shape.styles.map((name) => HAS_STYLE[name]),
    ({ fg }: Style) => fg !== null && fg === hint,
  ];
  const usable = tests.filter((has) => !drawn.every(({ style }) => has(style) && !looksLikeCursor(style)));
  return (style) => usable.some((has) => has(style));
}

function hintColour(footer: Row[], { colourOf }: PlaceholderShape): Colour {
  const row = footer.find(({ text }) => colourOf?.test(text));
  return row && colourOf ? styleAt(row, row.text.search(colourOf)).fg : null;
}

/** Where the faint text at the end starts. A cursor that the agent draws on the first faint letter is part of it. */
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
