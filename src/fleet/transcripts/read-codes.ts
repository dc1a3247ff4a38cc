import { lengthOf, linesFrom } from '../../files/lines.ts';

const CODE = /rb-[a-z0-9]{12}/g;
/** How far back the first look at a transcript goes. Later looks read only what is new. */
const FIRST_LOOK_BYTES = 4 * 1024 * 1024;

/** Collects the codes that `readback read` printed to an agent, from the tool output in its transcripts. */
export class ReadCodes {
  /** By the transcript's path: how far it was read, and the codes in it. */
  readonly #scans = new Map<string, { to: number; codes: Set<string> }>();

  in(path: string): Set<string> {
    const scan = this.#scans.get(path) ?? {
      to: Math.max(0, lengthOf(path) - FIRST_LOOK_BYTES),
      codes: new Set<string>(),
    };
    this.#scans.set(path, scan);
    for (const { line, end } of linesFrom(path, scan.to)) {
      scan.to = end;
      for (const code of line.match(CODE) ?? []) scan.codes.add(code);
    }
    return scan.codes;
  }
}
