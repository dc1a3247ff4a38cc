import type { Observation } from '../observation.ts';
import type { Profiles } from '../profiles.ts';
import { isTrackedKey } from '../tracking.ts';
import { pathsIn, storeOf } from './locate.ts';
import { logAt } from './log.ts';
import { ownTranscripts } from './own.ts';
import { ReadCodes } from './read-codes.ts';
import { type Marks, TranscriptReader, type Typed } from './reader.ts';
import type { TranscriptView } from './tail.ts';

/** The transcripts of a tmux server's agents. */
export class Transcripts {
  readonly #readers = new Map<string, TranscriptReader>();
  readonly #codes = new ReadCodes();
  readonly #profiles: Profiles;

  constructor(profiles: Profiles) {
    this.#profiles = profiles;
  }

  /** Where each transcript that may be the agent's ends now. */
  mark(agent: Observation): Marks {
    const format = agent.profile.transcript;
    if (!format || format.isLate) return {};
    return Object.fromEntries(pathsIn(storeOf(agent)).map((path) => [path, logAt(format, path).end()]));
  }

  /** The records since the first of `typed` was pasted. `agent` is undefined once it has gone. */
  view(
    key: string,
    kind: string | undefined,
    typed: Typed[],
    agent: Observation | undefined,
  ): TranscriptView {
    const format = this.#profiles.of(kind)?.transcript;
    // A late record of an earlier copy, which its echo has proven, could pass for this one's.
    if (!format || format.isLate || typed.length === 0 || isTrackedKey(key))
      return { state: 'none', records: [] };
    const reader = this.#readers.get(key) ?? new TranscriptReader(format);
    this.#readers.set(key, reader);
    return reader.view(typed, agent);
  }

  /** Returns a search for the transcript of the agent's own that holds a read code. */
  readCodes(agent: Observation): (code: string) => string | undefined {
    const format = agent.profile.transcript;
    if (!format) return () => undefined;
    const store = storeOf(agent);
    const scans = pathsIn(store).map((path) => ({ path, codes: this.#codes.in(format, path) }));
    return (code) =>
      scans.find(({ path, codes }) => codes.has(code) && ownTranscripts(agent, store).includes(path))?.path;
  }

  /** Frees what was read for an agent that has no tracked message left. */
  release(key: string): void {
    this.#readers.delete(key);
  }
}
