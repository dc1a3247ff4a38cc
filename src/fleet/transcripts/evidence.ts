import type { Reading } from '../../agents/reading.ts';
import {
  NOT_FOUND,
  type TranscriptFormat,
  type TranscriptLocation,
} from '../../agents/transcripts/format.ts';
import { withoutInvisibles } from '../../system/text.ts';
import type { Observation } from '../observation.ts';
import { headOf, locationOf, pathsIn } from './locate.ts';
import { logAt } from './log.ts';
import { ownersIn } from './own.ts';
import { Transcript } from './read.ts';
import type { Owner } from './sessions.ts';
import { Tail, type TranscriptRecord, type TranscriptView, type TypedText } from './tail.ts';

/** Finding the files costs more than reading them. It is done again after this many times as long as it took. */
const RELOCATE_RATIO = 20;
const RELOCATE_AT_MOST_MS = 500;
/** Two agents get one text, and a hook refuses ours. After this long ours no longer looks busy, and the other does. */
const REFUSAL_LAG_MS = 1000;
/** Finding the owners costs a look at every process, so under an unchanged screen they stand this long. */
const OWNERS_MS = 2000;

/** Where each of an agent's transcripts ended at one moment, by path. */
export type Marks = Record<string, number>;

/** A text that was typed, and whose record is looked for. */
export interface Typed {
  text: string;
  awaited: { transcripts: Marks; busyAtPress: boolean };
}

/** Follows one agent's transcripts, for the records that prove its deliveries. */
export class EvidenceReader {
  readonly format: TranscriptFormat;
  readonly #tails = new Map<string, Tail>();
  /** The paths that were ever found in a shared location. */
  readonly #shared = new Set<string>();
  readonly #seen = new WeakSet<TranscriptRecord>();
  readonly #offered = new WeakSet<TranscriptRecord>();
  #location: TranscriptLocation = NOT_FOUND;
  #state: TranscriptView['state'] = 'none';
  #owners: { byPath: Map<string, Owner>; reading: Reading; madeAt: number } | undefined;
  #relocateAt = 0;

  constructor(format: TranscriptFormat) {
    this.format = format;
  }

  /** With no `agent`, only the files that were known before are read. */
  view(typed: Typed[], agent: Observation | undefined): TranscriptView {
    if (agent && performance.now() >= this.#relocateAt) this.#relocate(agent);
    const texts = typed.map(({ text, awaited }) => ({
      words: withoutInvisibles(text),
      wasQueued: awaited.busyAtPress,
    }));
    const marks = typed.map(({ awaited }) => awaited.transcripts);
    const paths = [
      ...new Set([...this.#tails.keys(), ...marks.flatMap(Object.keys), ...pathsIn(this.#location)]),
    ];
    const found = paths.flatMap((path) => this.#follow(path, marks, texts));
    this.#offer(found, agent);
    const records = found.filter((record) => this.#offered.has(record));
    if (paths.length > 1) records.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
    return { state: this.#stateGiven(records, marks, texts, agent), records };
  }

  #relocate(agent: Observation): void {
    const began = performance.now();
    this.#location = locationOf(agent);
    if (this.#owners?.reading !== agent.reading || began - this.#owners.madeAt > OWNERS_MS)
      this.#owners = undefined;
    if (this.#location.kind === 'shared') for (const path of pathsIn(this.#location)) this.#shared.add(path);
    const wasOwned =
      this.#state === 'readable' && this.#location.kind === 'shared' && this.#location.isOptional;
    if (!wasOwned) this.#state = stateOf(this.format, this.#location, () => this.#ownersAt(agent));
    const now = performance.now();
    this.#relocateAt = now + Math.min(RELOCATE_AT_MOST_MS, (now - began) * RELOCATE_RATIO);
  }

  #ownersAt(agent: Observation): Map<string, Owner> {
    this.#owners ??= {
      byPath: ownersIn(this.#location, agent),
      reading: agent.reading,
      madeAt: performance.now(),
    };
    return this.#owners.byPath;
  }

  #follow(path: string, marks: Marks[], texts: TypedText[]): TranscriptRecord[] {
    const offsets = marks.flatMap((each) => each[path] ?? []);
    const isMarked = offsets.length === marks.length;
    const known = this.#tails.get(path);
    const transcript = known?.transcript ?? new Transcript(this.format, path);
    const { log } = transcript;
    const from = isMarked ? Math.min(...offsets) : (known?.from ?? Math.min(...offsets, log.tail()));
    const tail = known && known.from <= from ? known : new Tail(transcript, from);
    this.#tails.set(path, tail);
    tail.follow(texts);
    // A file that turned up later may hold an old conversation, where only a record's time can show it new.
    if (!isMarked) for (const record of tail.records) record.fileBornAt ??= log.bornAt() ?? 0;
    return tail.records;
  }

  /** Decides which records are offered as evidence, and which of those as this pane's own. */
  #offer(records: TranscriptRecord[], agent: Observation | undefined): void {
    const open = records.filter(({ isOwn }) => !isOwn);
    // A record that has just come may be in a session that has changed hands.
    if (open.some((record) => !this.#seen.has(record))) this.#owners = undefined;
    for (const record of open) {
      this.#seen.add(record);
      const owner = this.#ownerOf(record.path, agent);
      record.isOwn = owner === 'own';
      // An idle pane can show the echo of a prompt that it dropped, while its neighbour recorded the same text.
      const isWorking = agent?.reading.state === 'busy' || agent?.reading.state === 'blocked';
      const mayBeOwn =
        isWorking && record.kind === 'prompt' && Date.now() - (record.at ?? 0) >= REFUSAL_LAG_MS;
      if (owner === 'own' || (owner === 'unsure' && mayBeOwn)) this.#offered.add(record);
      else if (owner === 'other') this.#offered.delete(record);
    }
  }

  #ownerOf(path: string, agent: Observation | undefined): Owner {
    if (agent && this.#location.kind === 'shared') return this.#ownersAt(agent).get(path) ?? 'unsure';
    if (pathsIn(this.#location).includes(path) && !this.#shared.has(path)) return 'own';
    const isShared = this.#shared.has(path) || this.format.isShared?.(headOf(path));
    return isShared ? 'unsure' : 'own';
  }

  #stateGiven(
    records: TranscriptRecord[],
    marks: Marks[],
    texts: TypedText[],
    agent: Observation | undefined,
  ): TranscriptView['state'] {
    const tails = [...this.#tails.values()];
    // After an update that renames a kind of record, ours is there, but only in a record that we cannot read.
    const isUnreadable = ({ words }: TypedText): boolean =>
      tails.some(({ inUnknownRecords }) => inUnknownRecords.has(words)) &&
      !records.some(({ text }) => withoutInvisibles(text) === words);
    if (texts.some(isUnreadable)) return 'none';
    if (records.some(({ isOwn }) => isOwn)) return 'readable';
    const places = marks.flatMap((each) => Object.entries(each));
    if (!agent) return places.some(([, offset]) => offset > 0) ? 'readable' : 'none';
    // The marks in a file that was cut short lie past the records that are to come.
    const isCut = ([path, offset]: [string, number]): boolean =>
      !this.format.rows &&
      this.#location.kind === 'process' &&
      this.#location.paths.includes(path) &&
      logAt(this.format, path).end() < offset;
    return places.some(isCut) ? 'none' : this.#state;
  }
}

/** `owners` costs a look at every process, and is asked only where it matters. */
export function stateOf(
  format: TranscriptFormat,
  location: TranscriptLocation,
  owners: () => Map<string, Owner>,
): TranscriptView['state'] {
  if (location.kind === 'none') return 'none';
  const isCandidate = (path: string): boolean => {
    if (location.kind === 'process') return true;
    // Where saving may be off, only a transcript of its own shows that it is on.
    if (location.isOptional) return owners().get(path) === 'own';
    return location.sessions.some((session) => session.path === path && session.cwd === location.cwd);
  };
  let isUnreadable = false;
  for (const path of pathsIn(location).toReversed()) {
    const condition = new Transcript(format, path).condition();
    if (condition === 'known' && isCandidate(path)) return 'readable';
    isUnreadable ||= condition === 'unreadable';
  }
  if (isUnreadable) return 'none';
  return location.kind === 'process' && location.hasPromptHook ? 'readable' : 'awaited';
}
