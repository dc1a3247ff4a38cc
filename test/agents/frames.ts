import { fileURLToPath } from 'node:url';
import { parseFrame } from '../../src/agents/frame-file.ts';
import type { Reading } from '../../src/agents/reading.ts';
import type { Frame, PaneFacts } from '../../src/system/ansi/frame.ts';
import { stripControls } from '../../src/system/text.ts';
import { loadLabelled } from './labelled.ts';

export const LABELLED = loadLabelled(fileURLToPath(new URL('../screens', import.meta.url)));
export const RULE = '─'.repeat(40);

/** Frames whose state shows only in a style: a highlight, a drawn cursor, a spinner that a reply could quote. */
export const SHOWN_BY_STYLE =
  /qwen\/(ja-arena-(main|tabs)|zh-task-count)|gemini\/minimal-shell-running|pi\/custom-editor-/;
/** Frames whose state shows only in where the terminal's cursor is. */
export const SHOWN_BY_CURSOR =
  /pi\/unfocused-|opencode\/external-editor|copilot\/shifted-|grok\/modal-|kimi\/fullscreen-search/;

export function captured(name: string): Frame {
  const found = FRAMES.get(name);
  if (!found) throw new Error(`There is no frame called ${name}.`);
  return found;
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

export const rowsOf = ({ ansi }: Frame): string[] => ansi.replace(/\n$/, '').split('\n');

export const withRows = (frame: Frame, rows: string[]): Frame => ({ ...frame, ansi: `${rows.join('\n')}\n` });

export const withCrlf = (frame: Frame): Frame => ({ ...frame, ansi: frame.ansi.replace(/\r?\n/g, '\r\n') });

/** The same cases on every run, unless `SEED` asks for others. */
export const runs = (count: number): { numRuns: number } => ({
  numRuns: count * Number(process.env.EFFORT ?? 1),
});

const cursor = (...bottom: string[]): Frame =>
  drawn('cursor-agent', ['', '  hello there', '', '', '  Mock reply 1.', '', '', ...bottom]);
const cursorBox = (text: string): string[] => [
  ` ${'▄'.repeat(58)}`,
  `  → ${text}`,
  ` ${'▀'.repeat(58)}`,
  '  Auto · 4%',
  '  ~/shop · main',
];

/** Cursor cannot be installed, so its screens are drawn. */
const CURSOR: Record<string, Frame> = {
  'cursor/idle-after-reply': cursor(...cursorBox('Add a follow-up')),
  'cursor/draft-one-line': cursor(...cursorBox('tidy the imports')),
  'cursor/busy-streaming': cursor(' ⠠⠛ Working', ...cursorBox('Add a follow-up')),
  'cursor/permission-dialog': cursor(
    ` ┌${'─'.repeat(30)}┐`,
    ...['Run this command?', ' → Run (once) (y)', '   Skip (esc or n)'].map((row) => ` │ ${row.padEnd(29)}│`),
    ` └${'─'.repeat(30)}┘`,
  ),
};

/** Every frame of every agent, by name. */
export const FRAMES: ReadonlyMap<string, Frame> = new Map([
  ...LABELLED.map(({ name, frame }): [string, Frame] => [name, frame]),
  ...Object.entries(CURSOR),
]);
