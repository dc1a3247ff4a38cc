import { lengthOf, linesFrom } from '../files/lines.ts';
import type { Sighting } from '../fleet/sighting.ts';
import { transcriptsOf } from '../fleet/transcripts.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Message } from '../ledger/message.ts';
import { squash } from './evidence/squash.ts';
import { acceptEvidence } from './transitions.ts';

const CODE = /rb-[a-z0-9]{12}/g;
/** How far back the first look at a transcript goes. Later looks read only what is new. */
const FIRST_LOOK_BYTES = 4 * 1024 * 1024;

/** Finds reads that a sandbox kept out of the ledger, by the code that `read` printed to the agent. */
export class ReadCodes {
  readonly #ledger: Ledger;
  /** By the transcript's path: how far it was read, and the codes in it. */
  readonly #scans = new Map<string, { to: number; codes: Set<string> }>();

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** `mail` is the open mail of the agent in `sighting`. */
  check(mail: Message[], sighting: Sighting): void {
    if (mail.length === 0 || this.#ledger.db.readOnly) return;
    const conversation = squash(sighting.reading.history.map(({ text }) => text).join(''));
    const transcripts = transcriptsOf(sighting).map((path) => ({ path, codes: this.#codesIn(path) }));
    for (const { id, code } of mail) {
      const place =
        transcripts.find(({ codes }) => codes.has(code))?.path ?? (conversation.includes(code) && 'its pane');
      if (!place) continue;
      this.#ledger.db.transaction(() => {
        const message = this.#ledger.messages.get(id);
        const lines = [`the code of its read showed in ${place}`];
        if (!message.evidence) acceptEvidence(this.#ledger, message, { kind: 'read', at: Date.now(), lines });
      });
    }
  }

  #codesIn(path: string): Set<string> {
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
