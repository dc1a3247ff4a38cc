import type { Handling } from '../../src/agents/handling.ts';
import type { Reading } from '../../src/agents/reading.ts';
import { findProofs } from '../../src/delivery/evidence/proofs.ts';
import { isUnbroken, keepVigil, type Vigil } from '../../src/delivery/evidence/vigil.ts';
import { withLatestBaseline } from '../../src/delivery/evidence/watch-changes.ts';
import { locate, type Whereabouts } from '../../src/delivery/evidence/whereabouts.ts';
import type { Attempt } from '../../src/delivery/send/attempt.ts';
import type { Watch } from '../../src/ledger/message.ts';

export interface Screen {
  at: number;
  size: string;
  reading: Reading;
}

const baselineOf = ({ at, reading }: Screen) => ({ at, rows: reading.history });

/** One message's row in the ledger, and the witness that holds each screen against it. */
export class Watcher {
  typedAt: number | null = null;
  watch: Watch | null = null;
  shown: string | null = null;
  isGreen = false;
  #vigil: Vigil | undefined;
  #glimpsedAt: number | undefined;
  readonly #text: string;
  readonly #handling: Handling;
  readonly #tagsQueue: boolean;

  constructor(text: string, handling: Handling, tagsQueue: boolean) {
    this.#text = text;
    this.#handling = handling;
    this.#tagsQueue = tagsQueue;
  }

  recordTyping(screen: Screen, now: number) {
    this.typedAt = now;
    this.watch = {
      baselines: [baselineOf(screen)],
      size: screen.size,
      presses: 0,
      busyAtPress: false,
      leftBox: false,
      transcripts: {},
      recordsSpent: 0,
      needsRecord: false,
    };
    this.#vigil = keepVigil(undefined, 'box', baselineOf(screen), screen.size);
  }

  recordPress(screen: Screen, { presses, busySeen }: Attempt) {
    this.shown = screen.reading.draft;
    this.watch = {
      ...withLatestBaseline(this.watch, baselineOf(screen)),
      presses: presses + 1,
      busyAtPress: busySeen,
    };
  }

  /** The row outlives its process. The vigil does not. */
  changeProcess() {
    this.#vigil = undefined;
    this.#glimpsedAt = undefined;
  }

  observe(screen: Screen): Whereabouts {
    if (!this.watch) return 'nowhere';
    const typed = { id: 'message', text: this.#text, shown: this.shown, watch: this.watch };
    const [where] = locate([typed], typed.id, screen.reading, this.#handling);
    const vigil = isUnbroken(this.#vigil, screen.at, screen.size) ? this.#vigil : undefined;
    const scene = { ...screen, handling: this.#handling, tagsQueue: this.#tagsQueue, otherTexts: () => [] };
    const claimant = { ...typed, where, vigil, glimpsedAt: this.#glimpsedAt, expected: true };
    const { proven, glimpsed } = findProofs([claimant], [], scene, screen.at);
    this.isGreen ||= proven.size > 0;
    this.#glimpsedAt = glimpsed.get(typed.id);
    this.#vigil = keepVigil(vigil, where, baselineOf(screen), screen.size);
    return where;
  }
}
