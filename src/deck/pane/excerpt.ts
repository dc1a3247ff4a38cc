import { profileIn } from '../../agents/classify.ts';
import type { Profile } from '../../agents/profile.ts';
import { pageWithBox } from '../../agents/screen/page.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { indentOf, isBlank, parseRows, type Row, sliceRow, styleAt } from '../../system/ansi/rows.ts';
import { takeCells, widthOf } from '../../system/ansi/width.ts';
import { clamp, type Size } from '../geometry.ts';
import { wrapLine } from '../text/wrap.ts';

export interface ScreenWindow extends Size {
  /** Over-long rows go on below, where otherwise they end in an ellipsis. */
  wraps?: boolean;
}

interface Excerpt {
  rows: Row[];
  /** How many rows are out of view above them. */
  above: number;
}

/** Padding, borders and scrollbars at the end of a row, which a narrow view can drop without an ellipsis. */
const TRAILING_DECORATION = /[\s\u2500-\u259f]/;

/** The rows of the input box's text: none where the screen has no box. */
function boxRows(rows: Row[], frame: Frame, profiles: readonly Profile[]): Row[] {
  const profile = profileIn(frame, profiles);
  const box = profile && pageWithBox(profile, frame).box;
  return box ? rows.slice(box.first, box.first + Math.max(box.lines.length, 1)) : [];
}

/** Agents pad their screens to the pane's height, and a small view has no room for padding. */
function dropPadding(rows: Row[], box: Row[], height: number): Row[] {
  const matters = (row: Row | undefined): boolean =>
    row !== undefined && (!isBlank(row) || box.includes(row));
  const used = rows.slice(0, rows.findLastIndex(matters) + 1);
  if (used.length <= height) return used;
  const spaced = used.filter((row, index) => matters(row) || matters(used[index - 1]));
  // With no box this may be a dialog, whose question matters more than its spacing.
  return spaced.length > height && box.length === 0 ? spaced.filter(matters) : spaced;
}

function withoutDecoration(text: string): string {
  let length = text.length;
  while (length > 0 && TRAILING_DECORATION.test(text.charAt(length - 1))) length--;
  return text.slice(0, length);
}

function wrapRow(row: Row, width: number): Row[] {
  const pieces = wrapLine(withoutDecoration(row.text), width);
  if (pieces.length === 1) return [row];
  let end = 0;
  const rows = pieces.map((piece) => {
    end += piece.length;
    return sliceRow(row, end - piece.length, end);
  });
  return rows.filter((piece) => !isBlank(piece));
}

/** The rows without padding, and the first one in view before any scrolling. */
function frameRows(
  frame: Frame,
  profiles: readonly Profile[],
  { width, height, wraps }: ScreenWindow,
): { rows: Row[]; top: number } {
  const parsed = parseRows(frame.ansi);
  const parsedBox = boxRows(parsed, frame, profiles);
  // A box centred in a wide pane would lie to the right of a narrow view.
  const indent = parsedBox[0] && !isBlank(parsedBox[0]) ? indentOf(parsedBox[0].text) : 0;
  const margin = indent > width / 2 ? indent : 0;
  const fitted = parsed.map((row) => {
    const shifted = sliceRow(row, Math.min(margin, indentOf(row.text)));
    return { inBox: parsedBox.includes(row), rows: wraps ? wrapRow(shifted, width) : [shifted] };
  });

  const box = fitted.flatMap(({ inBox, rows }) => (inBox ? rows : []));
  const rows = dropPadding(
    fitted.flatMap(({ rows }) => rows),
    box,
    height,
  );
  const edgeAbove = height > box.length + 1 ? 1 : 0;
  const lowestTop = box[0] ? Math.max(rows.indexOf(box[0]) - edgeAbove, 0) : rows.length;
  return { rows, top: clamp(rows.length - height, 0, lowestTop) };
}

/** At most `width` cells. It ends in an ellipsis if it loses text, and not if it loses only a border. */
function cropRow(row: Row, width: number): Row {
  const losesText = widthOf(withoutDecoration(row.text)) > width;
  const { text, spans } = sliceRow(row, 0, takeCells(row.text, losesText ? width - 1 : width).length);
  if (!losesText) return { text, spans };
  return { text: `${text}…`, spans: [...spans, { text: '…', style: styleAt(row, text.length) }] };
}

/** The part of a screen that a smaller view shows: its bottom and its input box, or `scrolled` rows higher. */
export function excerpt(
  frame: Frame,
  profiles: readonly Profile[],
  view: ScreenWindow,
  scrolled = 0,
): Excerpt {
  const { rows, top } = frameRows(frame, profiles, view);
  const above = Math.max(top - scrolled, 0);
  return { rows: rows.slice(above, above + view.height).map((row) => cropRow(row, view.width)), above };
}
