import type { Frame } from '../screen/frame.ts';
import { parseRows, type Row, toSgr } from '../screen/rows.ts';
import { clamp, type Size } from './geometry.ts';
import { crop, type Line, styled } from './text/line.ts';

const PROMPT = /^[\s│┃]*[❯›>→]/;
const DRAFT_SAMPLE = 20;

function isBlank(row: Row | undefined): boolean {
  return row?.text.trim() === '';
}

/** The row to keep in view: where the operator would type, else the last one. */
function findAnchor(rows: Row[], { pane }: Frame, draft: string | null): Row | undefined {
  const last = rows.findLast((row) => !isBlank(row));
  if (draft === null) return last;
  const sample = draft.trim().slice(-DRAFT_SAMPLE).split('\n').at(-1)?.trim();
  const atCursor = pane.cursor_flag && pane.cursor_y !== null ? rows[pane.cursor_y] : undefined;
  const holdsDraft = sample ? rows.findLast(({ text }) => text.includes(sample)) : undefined;
  return atCursor ?? holdsDraft ?? rows.findLast(({ text }) => PROMPT.test(text)) ?? last;
}

/** Agents pad their screens to the pane's height, and a small view has no room for padding. */
function squeeze(rows: Row[], anchor: Row | undefined, height: number): Row[] {
  const used = rows.slice(0, rows.findLastIndex((row) => row === anchor || !isBlank(row)) + 1);
  if (used.length <= height) return used;
  return used.filter((row, index) => row === anchor || !isBlank(row) || !isBlank(used[index - 1]));
}

/** A box centred in a wide pane would otherwise lie to the right of a narrow view. */
function findMargin(anchor: Row | undefined, width: number): number {
  const indent = anchor?.text.search(/\S/) ?? 0;
  return indent > width / 2 ? indent : 0;
}

function toLine({ spans }: Row, margin: number, width: number): Line {
  const line = spans.map(({ text, style }) => styled(text, toSgr(style)));
  const hidden = crop(line, margin);
  return crop(
    line.map(({ text, sgr }, index) => ({ text: text.slice(hidden[index]?.text.length), sgr })),
    width,
  );
}

/** The part of a pane's screen that a smaller view shows: its bottom, and always its input box. */
export function excerpt(frame: Frame, draft: string | null, { width, height }: Size): Line[] {
  const all = parseRows(frame.ansi);
  const anchor = findAnchor(all, frame, draft);
  if (!anchor) return [];
  const rows = squeeze(all, anchor, height);
  const roomAbove = height > 2 ? 1 : 0;
  const top = clamp(rows.length - height, 0, Math.max(rows.indexOf(anchor) - roomAbove, 0));
  const margin = draft === null ? 0 : findMargin(anchor, width);
  return rows.slice(top, top + height).map((row) => toLine(row, margin, width));
}
