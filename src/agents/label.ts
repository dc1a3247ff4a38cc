import * as z from 'zod';
import type { Frame } from '../system/ansi/frame.ts';
import { Refusal } from '../system/errors.ts';
import { parseFrame } from './frame-file.ts';
import { type Reading, STATES } from './reading.ts';

const state = z.enum(STATES, `must be one of ${STATES.join(', ')}`);
const LABEL = z.object(
  {
    state,
    /** Other states that pass. */
    also: z.array(state, 'must be a list of states').optional(),
    draft: z.string('must be a string or null').nullable().optional(),
    queued: z.boolean('must be true or false').optional(),
  },
  'must be a JSON object',
);
const FILE = z.object({ agent: z.string('must be a string or null').nullish(), expect: LABEL.nullish() });

/** What a frame truly shows. */
export type Label = z.infer<typeof LABEL>;

export interface LabelledFrame {
  frame: Frame;
  /** The kind that it was saved as. */
  agent: string | null;
  label: Label | null;
}

export function parseLabelled(json: string): LabelledFrame {
  const frame = parseFrame(json);
  const { data, error } = FILE.safeParse(JSON.parse(json));
  if (!data)
    throw new Refusal('bad-frame', `"${error.issues[0]?.path.join('.')}" ${error.issues[0]?.message}`);
  const { agent = null, expect = null } = data;
  // What `explain --save` writes for a pane with no known agent, which nobody has corrected.
  const isAsSaved = agent === null && expect?.state === 'unknown';
  return { frame, agent, label: isAsSaved ? null : expect };
}

/** Each way in which a reading differs from its label. */
export function missesOf(reading: Reading, label: Label): string[] {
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

function showsDraft({ draft, draftClipped }: Reading, expected: string): boolean {
  if (draft === null) return false;
  const [shown, whole] = [squeeze(draft), squeeze(expected)];
  return shown === whole || (draftClipped && shown !== '' && whole.includes(shown));
}

// A label holds what was typed, and tmux 3.3 drops an emoji's skin tone from the screen.
function squeeze(text: string): string {
  return text.normalize('NFC').replace(/[\s\p{Emoji_Modifier}]/gu, '');
}
