import { stripControls } from '../../system/text.ts';
import { graphemeAfter, graphemeBefore } from '../text/graphemes.ts';

export interface TextBuffer {
  readonly text: string;
  /** An offset into the text, between two graphemes. */
  readonly cursor: number;
}

/** Finds an offset to move to, or to delete up to. */
export type Motion = (buffer: TextBuffer) => number;

export const EMPTY_BUFFER: TextBuffer = { text: '', cursor: 0 };

const WORD = /[\p{Letter}\p{Number}_]/u;
const NOT_SPACE = /\S/;

export const left: Motion = ({ text, cursor }) => cursor - graphemeBefore(text, cursor).length;
export const right: Motion = ({ text, cursor }) => cursor + graphemeAfter(text, cursor).length;

export const textStart: Motion = () => 0;
export const textEnd: Motion = ({ text }) => text.length;

export const lineStart: Motion = ({ text, cursor }) =>
  cursor === 0 ? 0 : text.lastIndexOf('\n', cursor - 1) + 1;

export const lineEnd: Motion = ({ text, cursor }) => {
  const newline = text.indexOf('\n', cursor);
  return newline === -1 ? text.length : newline;
};

export const wordLeft: Motion = pastRun(left, WORD);
export const wordRight: Motion = pastRun(right, WORD);
export const spaceLeft: Motion = pastRun(left, NOT_SPACE);

/** Steps up to the next run of graphemes that match, and then through it. */
function pastRun(step: Motion, pattern: RegExp): Motion {
  return ({ text, cursor: from }) => {
    let cursor = from;
    let inRun = false;
    for (;;) {
      const next = step({ text, cursor });
      const matches = pattern.test(between(text, cursor, next));
      if (next === cursor || (inRun && !matches)) return cursor;
      inRun = matches;
      cursor = next;
    }
  };
}

/** Where `motion` would stay put, `fallback` moves instead. */
export function orIfStill(motion: Motion, fallback: Motion): Motion {
  return (buffer) => (motion(buffer) === buffer.cursor ? fallback(buffer) : motion(buffer));
}

export function between(text: string, one: number, other: number): string {
  return text.slice(Math.min(one, other), Math.max(one, other));
}

/** Terminals paste a newline as CR. */
export function insert({ text, cursor }: TextBuffer, raw: string): TextBuffer {
  const added = stripControls(raw.replace(/\r\n?/g, '\n'));
  return { text: text.slice(0, cursor) + added + text.slice(cursor), cursor: cursor + added.length };
}

export function removeTo({ text, cursor }: TextBuffer, offset: number): TextBuffer {
  const start = Math.min(cursor, offset);
  return { text: text.slice(0, start) + text.slice(Math.max(cursor, offset)), cursor: start };
}
