import { classifyAs } from '../../agents/classify.ts';
import { holds, learnBox } from '../../agents/learning/box.ts';
import { profileFrom } from '../../agents/learning/patterns.ts';
import {
  ANSWER,
  type Paste,
  QUESTION,
  type Recording,
  rowsIn,
  type Turn,
} from '../../agents/learning/recording.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { takeCells } from '../../system/ansi/width.ts';
import { Failure } from '../../system/errors.ts';
import { KEY_BYTES } from '../../system/keys.ts';
import { oneLine } from '../../system/text.ts';
import type { Clock } from '../../system/time.ts';

const BACKSPACE = '\x7f';
const DELETE = '\x1b[3~';
/** A busy sign may last only a tenth of a second. */
const POLL_MS = 15;
/** Longer than a redraw, and than the time after a paste in which Enter adds a line. */
const STILL_MS = 400;
const REACTION_MS = 10_000;
const TURN_MS = 120_000;
/** How long a screen must stand still before its turn counts as over, by what has been seen of that. */
const REST_MS = { answer: 2000, change: 4000, nothing: 15_000 };
const LINES = 40;
const MAX_FRAMES = 300;

/** One pane. Each method throws a `Failure` once another program has it, or it takes no keys. */
export interface Terminal {
  clock: Clock;
  look(): Promise<Frame>;
  paste(text: string): Promise<void>;
  press(bytes: string): Promise<void>;
}

/** Types into an agent of which nothing is known, and records what it draws. */
export class Probe {
  readonly #terminal: Terminal;
  readonly #recording: Recording;
  /** Its screen has a clock, so other digits are no change. */
  #ticks = false;
  /** What may be in the box. */
  #typed = '';

  constructor(terminal: Terminal, recording: Recording) {
    this.#terminal = terminal;
    this.#recording = recording;
  }

  /** `word` is in each prompt. At the first surprise, it throws a `Failure` that says what is left in the box. */
  async run(word: string): Promise<void> {
    const { mark, empty } = this.#recording;
    const lines = (count: number, line: string): string =>
      Array.from({ length: count }, (_, at) => `${line} ${at + 1}`).join('\n');
    try {
      const first = await this.#terminal.look();
      await this.#terminal.clock.sleep(3 * STILL_MS);
      const later = await this.#terminal.look();
      this.#ticks = first.ansi !== later.ansi;
      empty.push(later);
      // If a shell has the keys after all, these are comments. If a newline sends, it sends one line and not forty.
      for (const count of [1, 2, 9, LINES]) await this.#try(lines(count, `# ${mark}`));
      await this.#try(`#${` ${mark}`.repeat(180)}`);
      await this.#ask(`${QUESTION} Test ${word}`, word);
      // Some agents move their box once a conversation has begun.
      await this.#try(lines(2, `# ${mark}`));
      await this.#ask(`${QUESTION}\n${lines(LINES - 1, `Ignore this line of test ${word}`)}`, word);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const [line = '', ...more] = this.#typed.split('\n');
      const left = `Its box may still hold "${line.slice(0, 60)}${more.length > 0 || line.length > 60 ? '…' : ''}"`;
      throw new Failure(
        error.code,
        `${error.message} No profile was saved. ${line ? left : "Nothing of readback's is left in its box"}.`,
      );
    }
  }

  /** Pastes a marker text, and clears it. */
  async #try(text: string): Promise<void> {
    const { mark, pastes, empty } = this.#recording;
    const before = await this.#terminal.look();
    const shown = await this.#paste(text, mark, before);
    pastes.push({ text, shown });
    const neighbour = pastes.length === 1 ? textBeside(shown, text) : undefined;
    empty.push(await this.#clear({ text, shown }, mark, before));
    if (neighbour) throw surprise(`The box is not empty: it holds "${oneLine(neighbour)}". Clear it first.`);
  }

  async #paste(text: string, word: string, before: Frame): Promise<Frame> {
    await this.#terminal.paste(text);
    this.#typed = text;
    const isShown = (frame: Frame): boolean => this.#tracesIn(frame, word, before).length > 0;
    if (!(await this.#until(isShown, REACTION_MS)))
      throw surprise(
        'A pasted text did not show. The pane must hold an idle agent, with no dialog or menu open.',
      );
    return this.#still(STILL_MS, REACTION_MS / 4);
  }

  /** The new rows with this word, or with anything behind the prompt: a long paste may be folded to a marker. */
  #tracesIn(frame: Frame, word: string, before: Frame): string[] {
    const { mark, pastes, empty } = this.#recording;
    const firstRows = pastes.flatMap(
      ({ shown }) => rowsIn(shown).find((row) => row.includes(`# ${mark} 1`)) ?? [],
    );
    const prompt = firstRows[0]?.split(`# ${mark}`)[0]?.trim();
    const old = new Set([before, ...empty].flatMap(rowsIn));
    const isTyped = (row: string): boolean => prompt !== undefined && row.trim().startsWith(prompt);
    const rows = rowsIn(frame).filter((row) => !old.has(row) && (row.includes(word) || isTyped(row)));
    return rows.map((row) => (isTyped(row) ? row.trim().slice(prompt?.length) : row).trim());
  }

  async #clear({ text, shown }: Paste, word: string, before: Frame): Promise<Frame> {
    const signs = ['#', ...this.#tracesIn(shown, word, before).map((row) => row.slice(0, 1))];
    const isGone = (frame: Frame): boolean =>
      !this.#tracesIn(frame, word, before).some(
        (row) => row.includes(word) || signs.includes(row.slice(0, 1)),
      );
    // Ctrl-U would also take a person's draft, until the first text has shown that there is none.
    const keys = this.#recording.pastes.length > 2 ? [KEY_BYTES['Ctrl-U'], BACKSPACE] : [BACKSPACE];
    for (let left = text.length; left > 0; left--) {
      for (const key of keys) await this.#terminal.press(key);
      const mayBeGone = isGone(await this.#terminal.look());
      if (mayBeGone && isGone(await this.#still(STILL_MS, REACTION_MS / 4))) break;
    }
    // Once the last line is empty, opencode and Cline put the cursor before the first, out of Backspace's reach.
    const rest = await this.#still(STILL_MS / 2, REACTION_MS / 4);
    if (!isGone(rest) && besideCursor(rest).after.startsWith(`# ${word}`))
      for (const _ of text) await this.#terminal.press(DELETE);
    if (!(await this.#until(isGone, REACTION_MS)))
      throw surprise(
        'Backspace did not remove a pasted text. The agent may have taken its newline for Enter.',
      );
    this.#typed = '';
    return this.#still(STILL_MS / 2, REACTION_MS / 4);
  }

  /** Enter is pressed only on a box that reads back the prompt, and nothing more is typed unless it is then empty. */
  async #ask(text: string, word: string): Promise<void> {
    const before = await this.#terminal.look();
    const paste = { text, shown: await this.#paste(text, word, before) };
    const turn: Turn = { ...paste, frames: [], rested: paste.shown };
    const table = learnBox({ ...this.#recording, turns: [turn] });
    const profile = table && profileFrom(table);
    if (!profile || !holds(profile, { text, shown: await this.#terminal.look() })) {
      await this.#clear(paste, word, before);
      throw surprise('No form of box that a profile can describe reads back what was pasted.');
    }
    await this.#terminal.press(KEY_BYTES.Enter);
    turn.rested = await this.#watch(before, turn);
    this.#recording.turns.push(turn);
    if (holds(profile, { text, shown: turn.rested })) throw surprise('Enter did not send the prompt.');
    this.#typed = '';
    // A box that has left the middle of a welcome screen still has its cursor behind the same prompt.
    const [now, then] = [turn.rested, before].map((frame) => besideCursor(frame).before.trim());
    if (classifyAs(profile, turn.rested).draft === null && !(now && now === then))
      throw surprise('Its box did not come back after the prompt. Look for a dialog in the pane.');
    this.#recording.empty.push(turn.rested);
  }

  /** Collects a turn's frames, and returns the screen at which it came to rest. */
  async #watch(before: Frame, { text, shown, frames }: Turn): Promise<Frame> {
    const wordsIn = (frame: Frame): string[] =>
      rowsIn(frame)
        .join(' ')
        .match(/\p{L}{3,}/gu) ?? [];
    const known = new Set([...wordsIn(before), ...wordsIn(shown), ...(text.match(/\p{L}+/gu) ?? [])]);
    const passing = new Set<string>();
    const { clock } = this.#terminal;
    const deadline = clock.tick() + TURN_MS;
    let [last, since, restMs] = ['', clock.tick(), REST_MS.nothing];
    while (clock.tick() < deadline) {
      const frame = await this.#terminal.look();
      const key = this.#keyOf(frame);
      if (key === last && clock.tick() - since >= restMs) return frame;
      if (key !== last) {
        [last, since] = [key, clock.tick()];
        frames.splice(MAX_FRAMES / 2, frames.length < MAX_FRAMES ? 0 : 1);
        frames.push(frame);
        // "Thinking…" can stand still for as long as the model takes. Once such words have gone, it has moved on.
        const words = wordsIn(frame);
        const hasMovedOn = [...passing].some((each) => !words.includes(each));
        for (const each of words) if (!known.has(each)) passing.add(each);
        restMs = !hasMovedOn ? REST_MS.nothing : ANSWER.test(frame.ansi) ? REST_MS.answer : REST_MS.change;
      }
      await clock.sleep(POLL_MS);
    }
    this.#typed = '';
    throw surprise('The agent did not come to rest within two minutes of the prompt.');
  }

  #keyOf({ ansi, pane }: Frame): string {
    const key = `${pane.pane_title}\n${ansi.replace(/\x1b\[[\d;:]*m/g, '')}`;
    return this.#ticks ? key.replace(/\d/g, '') : key;
  }

  async #until(isDone: (frame: Frame) => boolean, limitMs: number): Promise<boolean> {
    const { clock } = this.#terminal;
    const deadline = clock.tick() + limitMs;
    while (!isDone(await this.#terminal.look())) {
      if (clock.tick() > deadline) return false;
      await clock.sleep(POLL_MS);
    }
    return true;
  }

  /** The screen once it has stood still, or at the limit: Codex's logo never does. */
  async #still(forMs: number, limitMs: number): Promise<Frame> {
    const { clock } = this.#terminal;
    let [last, since] = ['', clock.tick()];
    await this.#until((frame) => {
      if (this.#keyOf(frame) !== last) [last, since] = [this.#keyOf(frame), clock.tick()];
      return clock.tick() - since >= forMs;
    }, limitMs);
    return this.#terminal.look();
  }
}

/** A person's draft, by the first marker text. A prompt may have letters too, but ends in a sign and a space. */
function textBeside(shown: Frame, text: string): string | undefined {
  const rows = rowsIn(shown);
  const at = rows.findLastIndex((row) => row.includes(text));
  const [lead = '', tail = ''] = rows[at]?.split(text) ?? [];
  if (/^\S/.test(tail)) return tail;
  if (/[\p{L}\p{N}]/u.test(lead)) return /[^\p{L}\p{N}\s.,!?] +$/u.test(lead) ? undefined : lead;
  // With the cursor on a draft's empty last line, the marker stands behind the gutter.
  const above = rows.slice(0, at).findLast((row) => row !== lead.trimEnd()) ?? '';
  const [sign, words] = [above.slice(0, lead.length), above.slice(lead.length)];
  return sign.startsWith(lead.trimEnd()) && /^\S*[\p{L}\p{N}]/u.test(words) && !/\p{L}/u.test(sign)
    ? words
    : undefined;
}

function besideCursor(frame: Frame): { before: string; after: string } {
  const row = rowsIn(frame)[frame.pane.cursor_y ?? -1] ?? '';
  const before = takeCells(row, frame.pane.cursor_x ?? 0);
  return { before, after: row.slice(before.length) };
}

function surprise(what: string): Failure {
  return new Failure('not-learnt', what);
}
