import { fileURLToPath } from 'node:url';
import { parseFrame } from '../../src/agents/frame-file.ts';
import type { Reading } from '../../src/agents/reading.ts';
import type { Frame, PaneFacts } from '../../src/screen/frame.ts';
import { stripControls } from '../../src/screen/plain.ts';
import { loadLabelled } from './labelled.ts';

export const LABELLED = loadLabelled(fileURLToPath(new URL('../screens', import.meta.url)));
export const RULE = '─'.repeat(40);

export function captured(name: string): Frame {
  const found = LABELLED.find((labelled) => labelled.name === name);
  if (!found) throw new Error(`There is no frame called ${name}.`);
  return found.frame;
}

export function drawn(argv: string, rows: string[], pane: Partial<PaneFacts> = {}): Frame {
  return parseFrame(JSON.stringify({ argv, ansi: `${rows.join('\n')}\n`, pane }));
}

export function reworded(frame: Frame, from: string, to: string): Frame {
  if (!frame.ansi.includes(from)) throw new Error(`The frame does not show "${from}".`);
  return { ...frame, ansi: frame.ansi.replaceAll(from, () => to) };
}

export const withoutColours = (frame: Frame): Frame => ({ ...frame, ansi: stripControls(frame.ansi) });

export const withoutFacts = ({ ansi, argv }: Frame): Frame => parseFrame(JSON.stringify({ ansi, argv }));

/** Each echo with the rows that continue it. */
export function echoesOf({ history }: Reading): string[] {
  const echoes: string[][] = [];
  let current: string[] = [];
  for (const { text, opens } of history) {
    if (opens) current = [];
    if (opens === 'user') echoes.push(current);
    current.push(text);
  }
  return echoes.map((rows) => rows.join('\n').trim());
}
