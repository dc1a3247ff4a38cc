import * as z from 'zod';
import type { Frame } from '../system/ansi/frame.ts';
import { oneLine } from '../system/ansi/plain.ts';
import { messageOf, Refusal } from '../system/errors.ts';

export const MAX_FRAME_BYTES: number = 1024 * 1024;

const AN_OBJECT = 'must be a JSON object';
const A_COUNT = 'must be a whole number or null';

const count = z.int(A_COUNT).min(0, A_COUNT).nullable().default(null);
const text = z.string('must be a string or null').nullable().default(null);

const facts = z.object(
  {
    width: count,
    height: count,
    cursor_x: count,
    cursor_y: count,
    cursor_flag: count,
    alternate_on: count,
    pane_in_mode: count,
    pane_title: text,
    pane_current_command: text,
  },
  AN_OBJECT,
);

const frame = z.object(
  {
    ansi: z.string('must be a string, the output of capture-pane -p -e'),
    argv: z.string('must be a string, with one command line a line'),
    pane: z.preprocess((pane) => pane ?? {}, facts),
    tracked: z.object({ kind: z.string('must be a string'), innerWindow: text }, AN_OBJECT).optional(),
  },
  AN_OBJECT,
);

/** Reads a saved frame. Other fields, such as a fixture's `expect`, are ignored. */
export function parseFrame(json: string): Frame {
  const { data, error } = frame.safeParse(parseJson(json));
  if (data) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  throw badFrame(`${path.length > 0 ? `"${path.join('.')}"` : 'it'} ${message}`);
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw badFrame(`it is not JSON (${oneLine(messageOf(error))})`);
  }
}

function badFrame(why: string): Refusal {
  return new Refusal('bad-frame', `not a frame: ${why}`);
}
