import type { Reading } from '../../agents/reading.ts';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { NOT_FOUND, type Store } from '../../agents/transcripts/store.ts';
import { withoutInvisibles } from '../../system/text.ts';
import type { Observation } from '../observation.ts';
import { headOf, pathsIn, storeOf } from './locate.ts';
import { logAt } from './log.ts';
import { tiesIn } from './own.ts';
import { Tail, type TranscriptRecord, type TranscriptView, type TypedText } from './tail.ts';
import type { Tie } from './tie.ts';
import { stateOf } from './witness.ts';

/** Finding the files costs more than reading them. It is done again after this many times as long as it took. */
const RELOCATE_RATIO = 20;
const RELOCATE_AT_MOST_MS = 500;
/** Two agents run one hook on one text. By then the one that refused it has stopped looking busy. */
const RIVAL_LAG_MS = 1000;
/** A tie costs a look at every process, so under an unchanged screen it lasts this long. */
const RETIE_MS = 2000;

/** Where each of an agent's transcripts ended at one moment, by path. */
export type Marks = Record<string, number>;

/** A text that was typed, and whose record is looked for. */
export interface Typed {
  text: string;
  tracking: { transcripts: Marks; busyAtPress: boolean };
}

/** Follows one agent's transcripts. */
export class TranscriptReader {
  readonly #format: TranscriptFormat;
  readonly #tails = new Map<string, Tail>();
  /** The paths that were ever found in a shared store. */
  readonly #shared = new Set<string>();
  readonly #seen = new WeakSet<TranscriptRecord>();
  readonly #offered = new WeakSet<TranscriptRecord>();
  #store: Store = NOT_FOUND;
  #state: TranscriptView['state'] = 'none';
  #ties: { byPath: Map<string, Tie>; reading: Reading; madeAt: number } | undefined;
  #relocateAt = 0;

  constructor(format: TranscriptFormat) {
    this.#format = format;
  }

  /** With no `agent`, only the files that were known before are read. */
  view(typed: Typed[], agent: Observation | undefined): TranscriptView {
    if (agent && performance.now() >= this.#relocateAt) this.#relocate(agent);
    const texts = typed.map(({ text, tracking }) => ({
      words: withoutInvisibles(text),
      wasQueued: Boolean(tracking.busyAtPress),
    }));
    const marked = typed.flatMap(({ tracking }) => Object.keys(tracking.transcripts));
    const paths = [...new Set([...this.#tails.keys(), ...marked, ...pathsIn(this.#store)])];
    const found = paths.flatMap((path) => this.#follow(path, typed, texts));
    this.#tie(found, agent);
    const records = found.filter((record) => this.#offered.has(record));
    if (paths.length > 1) records.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
    return { state: this.#stateGiven(records, typed, texts, agent), records };
  }

  #relocate(agent: Observation): void {
    const began = performance.now();
    this.#store = storeOf(agent);
    if (this.#ties?.reading !== agent.reading || began - this.#ties.madeAt > RETIE_MS) this.#ties = undefined;
    if (this.#store.tie === 'shared') for (const path of pathsIn(this.#store)) this.#shared.add(path);
    const wasTied = this.#state === 'readable' && this.#store.tie === 'shared' && this.#store.isOptional;
    if (!wasTied) this.#state = stateOf(this.#format, this.#store, () => this.#tiesAt(agent));
    const now = performance.now();
    this.#relocateAt = now + Math.min(RELOCATE_AT_MOST_MS, (now - began) * RELOCATE_RATIO);
  }

  #tiesAt(agent: Observation): Map<string, Tie> {
    this.#ties ??= { byPath: tiesIn(this.#store, agent), reading: agent.reading, madeAt: performance.now() };
    return this.#ties.byPath;
  }

  #follow(path: string, typed: Typed[], texts: TypedText[]): TranscriptRecord[] {
    const log = logAt(this.#format, path);
    const marks = typed.flatMap(({ tracking }) => tracking.transcripts[path] ?? []);
    const isMarked = marks.length === typed.length;
    const known = this.#tails.get(path);
    const from = isMarked ? Math.min(...marks) : (known?.from ?? Math.min(...marks, log.tail()));
    const tail = known && known.from <= from ? known : new Tail(this.#format, path, from);
    this.#tails.set(path, tail);
    tail.follow(texts);
    // A file that turned up later may hold an old conversation, where only a record's time can show it new.
    if (!isMarked) for (const record of tail.records) record.at ??= log.bornAt() ?? 0;
    return tail.records;
  }

  /** Decides which records are offered as evidence, and which of those as this pane's own. */
  #tie(records: TranscriptRecord[], agent: Observation | undefined): void {
    const open = records.filter(({ isOwn }) => !isOwn);
    // A record that has just come must not be judged by a tie from before it.
    if (open.some((record) => !this.#seen.has(record))) this.#ties = undefined;
    for (const record of open) {
      this.#seen.add(record);
      const tie = this.#tieOf(record.path, agent);
      record.isOwn = tie === 'own';
      // An idle pane with the echo of a prompt whose turn it does not show has dropped that prompt.
      const isWorking = agent?.reading.state === 'busy' || agent?.reading.state === 'blocked';
      const mayBeOwn = isWorking && record.kind === 'prompt' && Date.now() - (record.at ?? 0) >= RIVAL_LAG_MS;
      if (tie === 'own' || (tie === 'unsure' && mayBeOwn)) this.#offered.add(record);
      else if (tie === 'other') this.#offered.delete(record);
    }
  }

  #tieOf(path: string, agent: Observation | undefined): Tie {
    if (agent && this.#store.tie === 'shared') return this.#tiesAt(agent).get(path) ?? 'unsure';
    if (pathsIn(this.#store).includes(path) && !this.#shared.has(path)) return 'own';
    const isShared = this.#shared.has(path) || this.#format.isShared?.(headOf(path));
    return isShared ? 'unsure' : 'own';
  }

  #stateGiven(
    records: TranscriptRecord[],
    typed: Typed[],
    texts: TypedText[],
    agent: Observation | undefined,
  ): TranscriptView['state'] {
    const tails = [...this.#tails.values()];
    const isRecorded = (words: string): boolean =>
      records.some(({ text }) => withoutInvisibles(text) === words);
    if (texts.some(({ words }) => tails.some(({ strays }) => strays.has(words)) && !isRecorded(words)))
      return 'none';
    if (records.some(({ isOwn }) => isOwn)) return 'readable';
    const marks = typed.flatMap(({ tracking }) => Object.entries(tracking.transcripts));
    if (!agent) return marks.some(([, offset]) => offset > 0) ? 'readable' : 'none';
    // The marks in a file that was cut short lie past the records that are to come.
    const isCut = ([path, offset]: [string, number]): boolean =>
      !this.#format.rows &&
      this.#store.tie === 'process' &&
      this.#store.paths.includes(path) &&
      logAt(this.#format, path).end() < offset;
    return marks.some(isCut) ? 'none' : this.#state;
  }
}
