import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseFrame } from '../../src/agents/frame-file.ts';
import { PROFILES } from '../../src/agents/profiles.ts';
import type { Reading, State } from '../../src/agents/reading.ts';
import type { Frame } from '../../src/screen/frame.ts';

export interface Label {
  state: State;
  also?: State[];
  draft: string | null;
  queued?: boolean;
}

export interface Labelled {
  name: string;
  frame: Frame;
  label: Label;
}

/** The frames in FOLDER/KIND/NAME.json or FOLDER/KIND-NAME.json, for each agent that has a profile. */
export function loadLabelled(folder: string): Labelled[] {
  const files = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort() : [];
  return PROFILES.flatMap(({ kind }) =>
    files
      .filter((file) => new RegExp(`^${kind}[/-][^/]+\\.json$`).test(file))
      .map((file) => {
        const json = readFileSync(join(folder, file), 'utf8');
        return { name: file.replace(/\.json$/, ''), frame: parseFrame(json), label: JSON.parse(json).expect };
      }),
  );
}

/** Each way in which a reading differs from its label. */
export function missesOf(reading: Reading, label: Label): string[] {
  // One frame of a shell cannot show that an agent was there.
  const states = [label.state, ...(label.also ?? []), ...(label.state === 'exited' ? ['unknown'] : [])];
  const misses: string[] = [];
  if (!states.includes(reading.state))
    misses.push(`state is ${reading.state} (${reading.rule}), not ${states.join(' or ')}`);
  if (['idle', 'busy', 'draft'].includes(label.state) && !showsDraft(reading, label.draft)) {
    misses.push(`draft is ${JSON.stringify(reading.draft)}, not ${JSON.stringify(label.draft)}`);
  }
  if (reading.queued !== (label.queued ?? false)) misses.push(`queued is ${reading.queued}`);
  return misses;
}

function showsDraft({ draft, draftClipped }: Reading, expected: string | null): boolean {
  if (draft === null || expected === null) return draft === expected;
  const [shown, whole] = [squeeze(draft), squeeze(expected)];
  return shown === whole || (draftClipped && shown !== '' && whole.includes(shown));
}

// A label holds what was typed, and tmux 3.3 drops an emoji's skin tone from the screen.
function squeeze(text: string): string {
  return text.normalize('NFC').replace(/[\s\p{Emoji_Modifier}]/gu, '');
}
