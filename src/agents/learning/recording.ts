import type { Frame } from '../../system/ansi/frame.ts';
import { parseRows } from '../../system/ansi/rows.ts';
import { rowTexts } from '../screen/rules.ts';

/** All that `learn` saw of an agent. A profile is inferred from this alone. */
export interface Recording {
  /** A word that is in every line of every marker text. */
  mark: string;
  /** The agent takes a `#` at the start of its box for a key, as Neovate does for its memory mode. */
  actsOnHash?: boolean;
  /** Screens at rest, with nothing in the box. */
  empty: Frame[];
  pastes: Paste[];
  /** A long text that was pasted, and that the agent kept out of its box. */
  setAside?: string;
  /** The box changed a text, which `pastes` leaves out. It got no text with a newline after that. */
  mangles?: boolean;
  turns: Turn[];
  process: { pids: number[]; cwd: string; home: string };
  /** The files that gained a prompt. */
  files: SavedFile[];
}

export interface Paste {
  text: string;
  /** The screen with the text in its box. */
  shown: Frame;
}

export interface Turn extends Paste {
  /** The screens between Enter and `rested`. */
  frames: Frame[];
  rested: Frame;
}

export interface SavedFile {
  path: string;
  /** Of a long file, its first line and its last ones. */
  text: string;
  /** The agent holds it open. */
  isOpen: boolean;
}

export const QUESTION = 'List the planets on one line. Use no tools.';
/** A thought may come first. A model that ignores the question is taken at its first words. */
export const ANSWER: RegExp = /Mercury/;

/** What each line of a marker text starts with. If a shell has the keys after all, either sign makes it do nothing. */
export function markerOf({ mark, actsOnHash }: Recording): string {
  return `${actsOnHash ? ':' : '#'} ${mark}`;
}

export function rowsIn({ ansi }: Frame): string[] {
  return rowTexts(parseRows(ansi));
}
