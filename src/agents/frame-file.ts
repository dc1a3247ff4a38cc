import * as z from 'zod';
import type { Frame } from '../system/ansi/frame.ts';
import { isBadJson, messageOf, Refusal } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import { type Reading, STATES } from './reading.ts';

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

const state = z.enum(STATES, `must be one of ${STATES.join(', ')}`);
const frameLabel = z.object(
  {
    state,
    /** Other states that pass. */
    also: z.array(state, 'must be a list of states').optional(),
    draft: z.string('must be a string or null').nullish(),
    queued: z.boolean('must be true or false').optional(),
  },
  AN_OBJECT,
);
const labelling = z.object({ agent: text, expect: frameLabel.nullish() });

/** What a frame truly shows. */
export type FrameLabel = z.infer<typeof frameLabel>;

export interface LabelledFrame {
  frame: Frame;
  /** The kind that it was saved as. */
  agent: string | null;
  label: FrameLabel | null;
}

/** Reads a saved frame. Other fields, such as a fixture's `expect`, are ignored. */
export function parseFrame(json: string): Frame {
  return toFrame(parseJson(json));
}

export function parseLabelled(json: string): LabelledFrame {
  const saved = parseJson(json);
  const frame = toFrame(saved);
  const { data, error } = labelling.safeParse(saved);
  if (!data)
    throw new Refusal('bad-frame', `"${error.issues[0]?.path.join('.')}" ${error.issues[0]?.message}`);
  const { agent, expect = null } = data;
  // What `explain --save` writes for a pane with no known agent, which nobody has corrected.
  const isAsSaved = agent === null && expect?.state === 'unknown';
  return { frame, agent, label: isAsSaved ? null : expect };
}

/** Each way in which a reading differs from its label. */
export function missesOf(reading: Reading, label: FrameLabel): string[] {
  // One frame of a shell cannot show that an agent was there.
  const states = [label.state, ...(label.also ?? []), ...(label.state === 'exited' ? ['unknown'] : [])];
  const misses: string[] = [];
  if (!states.includes(reading.state))
    misses.push(`state is ${reading.state} (${reading.rule}), not ${states.join(' or ')}`);
  const { draft = null } = label;
  if (draft !== null && ['idle', 'busy', 'draft'].includes(label.state) && !showsDraft(reading, draft))
    misses.push(`draft is ${JSON.stringify(reading.draft)}, not ${JSON.stringify(draft)}`);
  if (reading.queued !== (label.queued ?? false)) misses.push(`queued is ${reading.queued}`);
  return misses;
}

function toFrame(saved: unknown): Frame {
  const { data, error } = frame.safeParse(saved);
  if (data) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  throw badFrame(`${path.length > 0 ? `"${path.join('.')}"` : 'it'} ${message}`);
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    if (!isBadJson(error)) throw error;
    throw badFrame(`it is not JSON (${oneLine(messageOf(error))})`);
  }
}

function badFrame(why: string): Refusal {
  return new Refusal('bad-frame', `not a frame: ${why}`);
}

function showsDraft({ draft, draftClipped }: Reading, expected: string): boolean {
  if (draft === null) return false;
  const [shown, whole] = [squeeze(draft), squeeze(expected)];
  return shown === whole || (draftClipped && shown !== '' && whole.includes(shown));
}

// A label holds what was typed, and tmux 3.3 drops an emoji's skin tone from the screen.
function squeeze(text: string): string {
  return text.normalize('NFC').replace(/[\s\p{Emoji_Modifier}]/gu, '');
}
