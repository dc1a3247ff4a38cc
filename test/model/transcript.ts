import type { TranscriptRecord } from '../../src/message/evidence/source.ts';

const PATH = 'transcript.jsonl';

/** The simulated agent's own log, as the send reads it. One that is not kept stays empty. */
export class Transcript {
  readonly #isKept: boolean;
  readonly #records: TranscriptRecord[] = [];

  constructor(isKept: boolean) {
    this.#isKept = isKept;
  }

  add(text: string, at: number) {
    if (this.#isKept)
      this.#records.push({ path: PATH, offset: this.#records.length, kind: 'prompt', text, isOwn: true, at });
  }

  mark() {
    return this.#isKept ? { [PATH]: this.#records.length } : {};
  }

  view() {
    return { state: this.#isKept ? 'readable' : 'none', records: this.#records };
  }

  readCodes() {
    return () => undefined;
  }

  release() {}
}
