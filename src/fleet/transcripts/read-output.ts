import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { memo } from '../../system/memo.ts';
import { type Log, logAt } from './log.ts';

/** The code that `readback read` prints, or the command itself, whose code `2>/dev/null` hides. */
const SIGN_OF_READ = /rb-[a-z0-9]{12}|(?<= read )[a-z0-9]{6}\b/g;
/** Each `/clear` begins a transcript, and a courier runs all day. */
const KEPT_SCANS = 256;
/** How much of each end of a text is looked for. A tool may leave out the middle of a long output, and say so. */
const END_CHARS = 300;

/** What `readback read` prints of one message. */
export interface ReadOutput {
  id: string;
  code: string;
  /** Asked for only once the transcript names the message. */
  text(): string;
  /** Whether its recipient has run the command. `readback inbox` also shows that, beside the whole of a short text. */
  wasRun(): boolean;
}

interface Scan {
  log: Log;
  /** How far it was read. */
  to: number;
  words: Set<string>;
}

/** Finds the output of `readback read` in transcripts, and reads only what is new in them. */
export class ReadOutputs {
  /** By path, the signs that were found. */
  readonly #signs = memo<Scan>(KEPT_SCANS);
  /** By path and message, what is still missing. */
  readonly #missing = memo<Scan>(KEPT_SCANS);

  /**
   * Reads on, and returns a test for whether both ends of a text came through. The code alone survives `| head -5`,
   * since it goes to stderr.
   */
  finderIn(format: TranscriptFormat, path: string): (output: ReadOutput) => boolean {
    const start = (words: string[]): Scan => {
      const log = logAt(format, path);
      return { log, to: log.tail(), words: new Set(words) };
    };
    const signs = this.#signs(path, () => start([]));
    // A match is a slice, which would keep its whole line in memory.
    for (const line of newLines(signs))
      for (const sign of line.match(SIGN_OF_READ) ?? []) signs.words.add(Buffer.from(sign).toString());

    return ({ id, code, text, wasRun }) => {
      if (!signs.words.has(code) && !(signs.words.has(id) && wasRun())) return false;
      const missing = this.#missing(`${path} ${id}`, () => start([id, ...endsOf(text())]));
      for (const line of newLines(missing)) {
        if (line.includes(id) || line.includes(code)) missing.words.delete(id);
        // What came before the first word of this message may be an earlier one with the same text.
        if (missing.words.has(id)) continue;
        const letters = lettersOf(line);
        for (const part of missing.words) if (letters.includes(part)) missing.words.delete(part);
      }
      return missing.words.size === 0;
    };
  }
}

function* newLines(scan: Scan): Iterable<string> {
  for (const { line, end } of scan.log.from(scan.to)) {
    scan.to = end;
    yield line;
  }
}

/** Line by line, since a tool may number the lines. */
function endsOf(text: string): string[] {
  // The cut can fall inside `C:\new`, whose `n` goes with its backslash.
  const end = text.slice(-END_CHARS).replace(/^[nrtbf]/, '');
  const ends = `${text.slice(0, END_CHARS)}\n${end}`;
  return ends.split('\n').map((line) => lettersOf(JSON.stringify(line)));
}

/** The letters and digits of some JSON, which are the same however often it was quoted or wrapped. */
function lettersOf(json: string): string {
  return json
    .replace(/\\+(?:u([\da-fA-F]{4})|[nrtbf])/g, (_, hex) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '',
    )
    .replace(/[^\p{L}\p{N}]+/gu, '');
}
