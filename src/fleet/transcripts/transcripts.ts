import { profileOf } from '../../agents/profiles.ts';
import { lengthOf } from '../../files/lines.ts';
import type { TranscriptRecord } from '../../message/evidence/source.ts';
import type { Message } from '../../message/message.ts';
import type { Tracking } from '../../message/progress.ts';
import type { AgentProcess } from '../agent-process.ts';
import { transcriptsOf } from './locate.ts';
import { ReadCodes } from './read-codes.ts';
import { TranscriptReader } from './reader.ts';

/** The transcripts of a tmux server's agents. */
export class Transcripts {
  readonly #readers = new Map<string, TranscriptReader>();
  readonly #codes = new ReadCodes();

  /** Where each of the agent's transcripts ends now. */
  mark(agent: AgentProcess): Tracking['transcripts'] {
    return Object.fromEntries(transcriptsOf(agent).map((path) => [path, lengthOf(path)]));
  }

  /** The user records since the first of an agent's tracked messages was pasted. `agent` is undefined once it has gone. */
  recordsSince(tracked: Message[], agent: AgentProcess | undefined): TranscriptRecord[] {
    const [first] = tracked;
    const format = first && profileOf(first.kind)?.transcript;
    if (!format) return [];
    const reader = this.#readers.get(first.agent) ?? new TranscriptReader(format);
    this.#readers.set(first.agent, reader);
    return reader.recordsSince(
      tracked.flatMap(({ progress }) => progress.copy?.tracking ?? []),
      agent,
    );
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
