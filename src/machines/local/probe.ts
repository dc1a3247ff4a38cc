import { classifyAs } from '../../agents/classify.ts';
import { holds, isMangled, learnBox, MAX_MARKER_CHARS } from '../../agents/learning/box.ts';
import { profileFrom } from '../../agents/learning/patterns.ts';
import {
  ANSWER,
  markerOf,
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
const [SOME_LINES, MANY_LINES] = [9, 40];
const [SOME_WORDS, MANY_WORDS] = [30, 180];
/** A key that shows no effect this often in a row is given up. */
const MAX_MISSES = 4;
const MAX_FRAMES = 300;
const NOT_SHOWN =
  'A pasted text did not show. The pane must hold an idle agent, with no dialog or menu open.';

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
    try {
      await this.#watchAtRest();
      await this.#converse(word, await this.#tryPastes());
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(error.code, `${error.message} No profile was saved. ${this.#leftovers()}`);
    }
  }

  #leftovers(): string {
    if (this.#typed) return `Its box may still hold "${headOf(this.#typed)}".`;
    const { setAside, turns } = this.#recording;
    if (setAside && turns.length === 0) return `It may still have "${headOf(setAside)}" as an attachment.`;
    return "Nothing of readback's is left in its box.";
  }

  async #watchAtRest(): Promise<void> {
    const first = await this.#terminal.look();
    await this.#terminal.clock.sleep(3 * STILL_MS);
    const later = await this.#terminal.look();
    this.#ticks = first.ansi !== later.ansi;
    this.#recording.empty.push(later);
  }

  /** Returns how many lines the box is known to take. */
  async #tryPastes(): Promise<number> {
    const recording = this.#recording;
    const { mark, pastes } = recording;
    await this.#tryFirst();
    const marker = markerOf(recording);
    const ofWords = (count: number): string => marker + ` ${mark}`.repeat(count - 1);
    // If a newline sends, it sends one line and not forty.
    await this.#try(numbered(2, marker));
    if (!recording.mangles) await this.#try(numbered(SOME_LINES, marker));
    // Where each text with a newline is folded, only one that wraps shows a gutter.
    if (pastes.every(({ shown }) => rowsIn(shown).filter((row) => row.includes(mark)).length < 2))
      await this.#try(ofWords(SOME_WORDS));
    if (!recording.setAside) await this.#try(ofWords(MANY_WORDS));
    if (!recording.setAside && !recording.mangles) await this.#try(numbered(MANY_LINES, marker));
    if (recording.mangles) return 1;
    return recording.setAside ? SOME_LINES : MANY_LINES;
  }

  async #converse(word: string, lines: number): Promise<void> {
    await this.#ask(`${QUESTION} Test ${word}`, word);
    // Some agents move their box once a conversation has begun.
    await this.#try(numbered(Math.min(lines, 2), markerOf(this.#recording)));
    const more = `Ignore this line of test ${word}`;
    await this.#ask(`${QUESTION}${lines > 1 ? `\n${numbered(lines - 1, more)}` : ` ${more}`}`, word);
  }

  /** One line, which shows whether the box is empty. */
  async #tryFirst(): Promise<void> {
    const { mark, pastes, empty, actsOnHash } = this.#recording;
    const text = numbered(1, markerOf(this.#recording));
    const before = await this.#terminal.look();
    const shown = await this.#paste(text, mark, before);
    if (!shown) throw surprise(NOT_SHOWN);
    // Neovate draws the `#` in place of its prompt, and the rest of the text behind that.
    if (!actsOnHash && rowsIn(shown).some((row) => row.includes(`#  ${mark}`))) {
      await this.#erase(text.length, [BACKSPACE]);
      this.#recording.actsOnHash = true;
      return this.#tryFirst();
    }
    pastes.push({ text, shown });
    empty.push(await this.#clear({ text, shown }, mark, before));
    const neighbour = textBeside(shown, text);
    if (neighbour) throw surprise(`The box is not empty: it holds "${oneLine(neighbour)}". Clear it first.`);
  }

  /** Pastes a marker text, and clears it. */
  async #try(text: string): Promise<void> {
    const { mark, pastes, empty } = this.#recording;
    const before = await this.#terminal.look();
    const shown = await this.#paste(text, mark, before);
    if (!shown) return this.#acceptAsSetAside(text, before);
    pastes.push({ text, shown });
    empty.push(await this.#clear({ text, shown }, mark, before));
    if (!isMangled({ text, shown }, this.#recording)) return;
    pastes.pop();
    this.#recording.mangles = true;
  }

  /** The screen with the text in its box, if it shows there. */
  async #paste(text: string, word: string, before: Frame): Promise<Frame | undefined> {
    await this.#terminal.paste(text);
    this.#typed = text;
    const isShown = (frame: Frame): boolean => this.#tracesIn(frame, word, before).length > 0;
    return (await this.#until(isShown, REACTION_MS)) ? this.#still(STILL_MS) : undefined;
  }

  /** Crush makes an attachment of a long paste. No key is known to remove that, but it goes with the first prompt. */
  async #acceptAsSetAside(text: string, before: Frame): Promise<void> {
    const { pastes, turns } = this.#recording;
    const now = await this.#terminal.look();
    const table = pastes.length > 2 && turns.length === 0 && learnBox(this.#recording);
    const isBoxEmpty = table && classifyAs(profileFrom(table), now).draft === '';
    if (!isBoxEmpty || !isAtSamePrompt(now, before)) throw surprise(NOT_SHOWN);
    this.#recording.setAside = text;
    this.#typed = '';
  }

  /** The new rows with this word, or with anything behind the prompt: a long paste may be folded to a marker. */
  #tracesIn(frame: Frame, word: string, before: Frame): string[] {
    const { pastes, empty } = this.#recording;
    const marker = markerOf(this.#recording);
    const firstRows = pastes.flatMap(
      ({ shown }) => rowsIn(shown).find((row) => row.includes(`${marker} 1`)) ?? [],
    );
    const prompt = firstRows[0]?.split(marker)[0]?.trim();
    const old = new Set([before, ...empty].flatMap(rowsIn));
    const isTyped = (row: string): boolean => prompt !== undefined && row.trim().startsWith(prompt);
    const rows = rowsIn(frame).filter((row) => !old.has(row) && (row.includes(word) || isTyped(row)));
    return rows.map((row) => (isTyped(row) ? row.trim().slice(prompt?.length) : row).trim());
  }

  async #clear({ text, shown }: Paste, word: string, before: Frame): Promise<Frame> {
    const marker = markerOf(this.#recording);
    const signs = [marker.slice(0, 1), ...this.#tracesIn(shown, word, before).map((row) => row.slice(0, 1))];
    const isGone = (frame: Frame): boolean =>
      !this.#tracesIn(frame, word, before).some(
        (row) => row.includes(word) || signs.includes(row.slice(0, 1)) || (row !== '' && text.includes(row)),
      );
    const { pastes } = this.#recording;
    // A folded paste may go a character at a time, and be longer than its text.
    const presses = text.length + (pastes.length > 1 ? MAX_MARKER_CHARS : 0);
    // Ctrl-U would also take a person's draft, until the first text has shown that there is none.
    await this.#erase(presses, pastes.length > 2 ? [KEY_BYTES['Ctrl-U'], BACKSPACE] : [BACKSPACE], isGone);
    // CodeBuddy takes the `#` that is left for a key, and draws it in place of its prompt.
    const hasItsPrompt = (frame: Frame): boolean =>
      !/^\W*#\W*$/.test(besideCursor(frame).before) || isAtSamePrompt(frame, before);
    if (!hasItsPrompt(await this.#still(STILL_MS / 2))) await this.#erase(2, [BACKSPACE], hasItsPrompt);
    // Once the last line is empty, opencode and Cline put the cursor before the first, out of Backspace's reach.
    const rest = await this.#terminal.look();
    if (!isGone(rest) && besideCursor(rest).after.startsWith(marker))
      await this.#erase(text.length, [DELETE]);
    if (await this.#until(isGone, REACTION_MS)) {
      this.#typed = '';
      return this.#still(STILL_MS / 2);
    }
    // If a newline has sent the first line, the keys came during that turn, and the second line is in the box now.
    if (pastes.length === 2) await this.#erase(text.length, [BACKSPACE], isGone);
    if (pastes.length !== 2 || !isAtSamePrompt(await this.#terminal.look(), before))
      throw surprise('Backspace did not remove a pasted text.');
    this.#typed = '';
    throw surprise(
      `It seems to take a pasted newline for Enter, and so to have got "${text.split('\n')[0]}" as a prompt.`,
    );
  }

  /** Presses these keys in turn, at most this often, until the text is gone or they do nothing. */
  async #erase(presses: number, keys: string[], isGone?: (frame: Frame) => boolean): Promise<void> {
    const misses = new Map(keys.map((key) => [key, 0]));
    for (let left = presses; left > 0 && misses.size > 0; left--) {
      for (const [key, count] of misses) {
        if (await this.#reactsTo(key)) misses.set(key, 0);
        else if (count < MAX_MISSES) misses.set(key, count + 1);
        else misses.delete(key);
      }
      if (isGone?.(await this.#terminal.look()) && isGone(await this.#still(STILL_MS))) return;
    }
  }

  /** Waits for the key to show, since Continue loses keys that reach it in one read. */
  async #reactsTo(key: string): Promise<boolean> {
    const before = await this.#terminal.look();
    await this.#terminal.press(key);
    const hasChanged = ({ ansi, pane }: Frame): boolean =>
      ansi !== before.ansi || pane.cursor_x !== before.pane.cursor_x;
    return this.#until(hasChanged, STILL_MS);
  }

  /** Enter is pressed only on a box that reads back the prompt, and nothing more is typed unless it is then empty. */
  async #ask(text: string, word: string): Promise<void> {
    const before = await this.#terminal.look();
    const shown = await this.#paste(text, word, before);
    if (!shown) throw surprise(NOT_SHOWN);
    const turn: Turn = { text, shown, frames: [], rested: shown };
    const table = learnBox({ ...this.#recording, turns: [turn] });
    const profile = table && profileFrom(table);
    if (!profile || !holds(profile, { text, shown: await this.#terminal.look() })) {
      await this.#clear(turn, word, before);
      throw surprise('No form of box that a profile can describe reads back what was pasted.');
    }
    await this.#terminal.press(KEY_BYTES.Enter);
    turn.rested = await this.#watch(before, turn);
    this.#recording.turns.push(turn);
    if (holds(profile, { text, shown: turn.rested })) throw surprise('Enter did not send the prompt.');
    this.#typed = '';
    // A box that has left the middle of a welcome screen still has its cursor behind the same prompt.
    if (classifyAs(profile, turn.rested).draft === null && !isAtSamePrompt(turn.rested, before))
      throw surprise('Its box did not come back after the prompt. Look for a dialog in the pane.');
    this.#recording.empty.push(turn.rested);
  }

  /** Collects a turn's frames, and returns the screen at which it came to rest. */
  async #watch(before: Frame, turn: Turn): Promise<Frame> {
    const { clock } = this.#terminal;
    const { frames } = turn;
    const restAfter = restTimer(before, turn);
    const deadline = clock.tick() + TURN_MS;
    let [last, restsAt] = ['', Infinity];
    while (clock.tick() < deadline) {
      const frame = await this.#terminal.look();
      const key = this.#keyOf(frame);
      if (key === last && clock.tick() >= restsAt) return frame;
      if (key !== last) {
        [last, restsAt] = [key, clock.tick() + restAfter(frame)];
        // Of a long turn, the start and the end are kept.
        if (frames.length === MAX_FRAMES) frames.splice(MAX_FRAMES / 2, 1);
        frames.push(frame);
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

  /** The screen once it has stood still, or after a while: Codex's logo never does. */
  async #still(forMs: number): Promise<Frame> {
    const { clock } = this.#terminal;
    let [last, since] = ['', clock.tick()];
    await this.#until((frame) => {
      if (this.#keyOf(frame) !== last) [last, since] = [this.#keyOf(frame), clock.tick()];
      return clock.tick() - since >= forMs;
    }, REACTION_MS / 4);
    return this.#terminal.look();
  }
}

/** Given each new screen of a turn in order, says how long it must stand still for the turn to be over. */
function restTimer(before: Frame, { text, shown }: Paste): (frame: Frame) => number {
  const wordsIn = (rows: string[]): string[] => rows.join(' ').match(/\p{L}{3,}/gu) ?? [];
  const known = new Set(wordsIn([...rowsIn(before), ...rowsIn(shown), text]));
  const seen = new Set<string>();
  return (frame) => {
    const words = wordsIn(rowsIn(frame));
    // "Thinking…" can stand still for as long as the model takes. Once such words have gone, it has moved on.
    const hasMovedOn = [...seen].some((word) => !words.includes(word));
    for (const word of words) if (!known.has(word)) seen.add(word);
    if (!hasMovedOn) return REST_MS.nothing;
    return ANSWER.test(frame.ansi) ? REST_MS.answer : REST_MS.change;
  };
}

function numbered(count: number, line: string): string {
  return Array.from({ length: count }, (_, at) => `${line} ${at + 1}`).join('\n');
}

function headOf(text: string): string {
  const head = text.replace(/\n.*/s, '').slice(0, 60);
  return head === text ? head : `${head}…`;
}

function isAtSamePrompt(now: Frame, before: Frame): boolean {
  const prompt = besideCursor(now).before.trim();
  return prompt !== '' && prompt === besideCursor(before).before.trim();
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
