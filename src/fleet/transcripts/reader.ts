import { statSync } from 'node:fs';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { orElse } from '../../errors.ts';
import { lengthOf, linesFrom } from '../../files/lines.ts';
import type { TranscriptRecord } from '../../message/evidence/source.ts';
import type { Tracking } from '../../message/progress.ts';
import type { AgentProcess } from '../agent-process.ts';
import { transcriptsOf } from './locate.ts';

/** Finding the files costs more than reading them, and they change only with the conversation. */
const RELOCATE_MS = 500;
/** Of a conversation that was resumed after the paste, only this much of the end is read. */
const RESUMED_BYTES = 8 * 1024 * 1024;

interface Tail {
  from: number;
  to: number;
  records: TranscriptRecord[];
}

/** Follows one agent's transcripts, reading each byte once. */
export class TranscriptReader {
  readonly #format: TranscriptFormat;
  readonly #tails = new Map<string, Tail>();
  #paths: string[] = [];
  #locatedAt = 0;

  constructor(format: TranscriptFormat) {
    this.#format = format;
  }

  /** The user records written since these copies were pasted. With no `agentProcess`, only files known then are read. */
  recordsSince(copies: Tracking[], agentProcess: AgentProcess | undefined): TranscriptRecord[] {
    if (agentProcess && Date.now() - this.#locatedAt >= RELOCATE_MS) {
      this.#paths = [...new Set([...this.#paths, ...transcriptsOf(agentProcess)])];
      this.#locatedAt = Date.now();
    }
    const paths = new Set([...this.#paths, ...copies.flatMap(({ transcripts }) => Object.keys(transcripts))]);
    return [...paths].flatMap((path) => {
      const marks = copies.flatMap(({ transcripts }) => transcripts[path] ?? []);
      if (marks.length === copies.length) return this.#follow(path, Math.min(...marks));
      // A file that turned up later may hold an old conversation, where only a record's time can show it new.
      const from =
        this.#tails.get(path)?.from ?? Math.min(...marks, Math.max(0, lengthOf(path) - RESUMED_BYTES));
      const bornAt = orElse(0, () => statSync(path).birthtimeMs);
      return this.#follow(path, from).map((record) => ({ ...record, at: record.at ?? Math.ceil(bornAt) }));
    });
  }

  #follow(path: string, from: number): TranscriptRecord[] {
    const known = this.#tails.get(path);
    const tail = known && known.from <= from ? known : { from, to: from, records: [] };
    this.#tails.set(path, tail);
    for (const { line, start, end } of linesFrom(path, tail.to)) {
      tail.to = end;
      const said = this.#format.read(orElse(undefined, () => JSON.parse(line)));
      if (said?.by === 'user')
        tail.records.push({ path, offset: start, kind: 'prompt', text: said.text, at: said.at, isOwn: true });
    }
    return tail.records;
  }
}
