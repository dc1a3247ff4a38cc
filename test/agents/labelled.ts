import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type FrameLabel, parseLabelled } from '../../src/agents/frame-file.ts';
import type { Frame } from '../../src/system/ansi/frame.ts';
import { PROFILES } from '../rig/profiles.ts';

export interface Labelled {
  name: string;
  frame: Frame;
  label: FrameLabel;
}

/** The frames in FOLDER/KIND/NAME.json or FOLDER/KIND-NAME.json, for each agent that has a profile. */
export function loadLabelled(folder: string): Labelled[] {
  const files = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort() : [];
  return PROFILES.flatMap(({ kind }) =>
    files
      .filter((file) => new RegExp(`^${kind}[/-][^/]+\\.json$`).test(file))
      .map((file) => {
        const { frame, label } = parseLabelled(readFileSync(join(folder, file), 'utf8'));
        return { name: file.replace(/\.json$/, ''), frame, label };
      }),
  );
}
