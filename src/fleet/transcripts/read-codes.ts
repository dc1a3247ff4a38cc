import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { logAt } from './log.ts';

const CODE = /rb-[a-z0-9]{12}/g;
/** Each `/clear` begins a transcript, and a courier runs all day. */
const KEPT_SCANS = 256;

/** Collects the codes that `readback read` printed to an agent, from the tool output in its transcripts. */
export class ReadCodes {
  /** By the transcript's path, the one longest unused first: how far it was read, and the codes in it. */
  readonly #scans = new Map<string, { to: number; codes: Set<string> }>();

  in(format: TranscriptFormat, path: string): Set<string> {
    const log = logAt(format, path);
    const scan = this.#scans.get(path) ?? { to: log.tail(), codes: new Set<string>() };
    this.#scans.delete(path);
    this.#scans.set(path, scan);
    const [oldest = ''] = this.#scans.keys();
    if (this.#scans.size > KEPT_SCANS) this.#scans.delete(oldest);
    for (const { line, end } of log.from(scan.to)) {
      scan.to = end;
      // A match is a slice, which would keep its whole line in memory.
      for (const code of line.match(CODE) ?? []) scan.codes.add(Buffer.from(code).toString());
    }
    return scan.codes;
  }
}
