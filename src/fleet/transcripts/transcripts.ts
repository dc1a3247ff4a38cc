import { profileOf } from '../../agents/profiles.ts';
import { lengthOf } from '../../files/lines.ts';
import type { Candidate, TranscriptView } from '../../message/evidence/source.ts';
import type { Tracking } from '../../message/progress.ts';
import type { AgentProcess } from '../agent-process.ts';
import type { Observation } from '../observation.ts';
import { transcriptsOf } from './locate.ts';
import { ReadCodes } from './read-codes.ts';
import { TranscriptReader } from './reader.ts';

/** The transcripts of a tmux server's agents. */
export class Transcripts {
  readonly #readers = new Map<string, TranscriptReader>();
  readonly #codes = new ReadCodes();

  /** Where each of the agent's transcripts ends now. */
  mark(agent: Observation): Tracking['transcripts'] {
    return Object.fromEntries(transcriptsOf(agent).map((path) => [path, lengthOf(path)]));
  }

  /** The records since the first of `typed` was pasted. `agent` is undefined once it has gone. */
  view(
    key: string,
    kind: string | undefined,
    typed: Pick<Candidate, 'text' | 'tracking'>[],
    agent: Observation | undefined,
  ): TranscriptView {
    const format = profileOf(kind ?? null)?.transcript;
    if (!format || typed.length === 0) return { state: 'none', records: [] };
    const reader = this.#readers.get(key) ?? new TranscriptReader(format);
    this.#readers.set(key, reader);
    const copies = typed.map(({ tracking }) => tracking);
    const paths = copies.flatMap(({ transcripts }) => Object.keys(transcripts));
    const state = paths.some((path) => lengthOf(path) > 0)
      ? 'readable'
      : paths.length > 0
        ? 'awaited'
        : 'none';
    return { state, records: reader.recordsSince(copies, agent) };
  }

  /** Returns a search for the transcript that holds a read code. */
  readCodes(agent: AgentProcess): (code: string) => string | undefined {
    const scans = transcriptsOf(agent).map((path) => ({ path, codes: this.#codes.in(path) }));
    return (code) => scans.find(({ codes }) => codes.has(code))?.path;
  }

  /** Frees what was read for an agent that has no tracked message left. */
  release(key: string): void {
    this.#readers.delete(key);
  }
}
