import type { TranscriptRecord } from '../../src/fleet/transcripts/tail.ts';
import type { Scenario } from './scenario.ts';

const PATH = 'transcript.jsonl';

/** The simulated agent's own log, as the send reads it. */
export class Transcript {
  readonly #kind: Scenario['transcript'];
  readonly #records: TranscriptRecord[] = [];

  constructor(kind: Scenario['transcript']) {
    this.#kind = kind;
  }

  /** False where it keeps no log. */
  add(record: Pick<TranscriptRecord, 'kind' | 'text' | 'words'>, at: number) {
    if (this.#kind === 'none' || this.#kind === 'never-created') return false;
    this.#records.push({
      ...record,
      path: PATH,
      offset: this.#records.length,
      at,
      isOwn: this.#kind !== 'shared',
    });
    return true;
  }

  mark() {
    return this.#isReadable ? { [PATH]: this.#records.length } : {};
  }

  view() {
    return {
      state: this.#kind === 'none' ? 'none' : this.#isReadable ? 'readable' : 'awaited',
      records: this.#records,
    };
  }

  reads() {
    return null;
  }

  release() {}

  get #isReadable() {
    return this.#kind === 'own' || this.#kind === 'shared' || this.#records.length > 0;
  }
}
