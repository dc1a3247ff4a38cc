import { findBox } from '../agents/box.ts';
import { identify } from '../agents/identify.ts';
import type { Frame } from '../screen/frame.ts';
import { indentOf, isBlank, sliceRow } from '../screen/looks.ts';
import { parseRows, type Row, toSgr } from '../screen/rows.ts';
import { clamp, type Size } from './geometry.ts';
import { crop, type Line, styled } from './text/line.ts';

/** The rows of the input box's text: none where the screen has no box. */
function boxRows(rows: Row[], argv: string): Row[] {
  const profile = argv.split('\n').map(identify).find(Boolean);
  const box = profile && findBox(rows, profile.boxes);
  return box ? rows.slice(box.first, box.first + Math.max(box.lines.length, 1)) : [];
}

/** Agents pad their screens to the pane's height, and a small view has no room for padding. */
function squeeze(rows: Row[], box: Row[], height: number): Row[] {
  const matters = (row: Row | undefined): boolean =>
    row !== undefined && (!isBlank(row) || box.includes(row));
  const used = rows.slice(0, rows.findLastIndex(matters) + 1);
  if (used.length <= height) return used;
  const spaced = used.filter((row, index) => matters(row) || matters(used[index - 1]));
  // With no box this may be a dialog, whose question matters more than its spacing.
  return spaced.length > height && box.length === 0 ? spaced.filter(matters) : spaced;
}

/** The rows worth showing, and the first of them that a view this tall shows when left alone. */
function frameRows({ ansi, argv }: Frame, height: number): { rows: Row[]; top: number; prompt?: Row } {
  const all = parseRows(ansi);
  const box = boxRows(all, argv);
  const rows = squeeze(all, box, height);
  const [prompt] = box;
  const edgeAbove = height > box.length + 1 ? 1 : 0;
  const lowestTop = prompt ? Math.max(rows.indexOf(prompt) - edgeAbove, 0) : rows.length;
  return { rows, top: clamp(rows.length - height, 0, lowestTop), prompt };
}

export function rowsAboveExcerpt(frame: Frame, height: number): number {
  return frameRows(frame, height).top;
}

/** The part of a pane's screen that a smaller view shows: its bottom and its input box, or `lift` rows higher. */
export function excerpt(frame: Frame, { width, height }: Size, lift = 0): Line[] {
  const { rows, top, prompt } = frameRows(frame, height);
  const first = Math.max(top - lift, 0);

  // A box centred in a wide pane would lie to the right of a narrow view.
  const indent = prompt && !isBlank(prompt) ? indentOf(prompt.text) : 0;
  const margin = indent > width / 2 ? indent : 0;
  return rows.slice(first, first + height).map((row) => {
    const line = sliceRow(row, margin).spans.map(({ text, style }) => styled(text, toSgr(style)));
    return crop(line, width);
  });
}
