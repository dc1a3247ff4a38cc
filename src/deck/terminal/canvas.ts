import type { Point } from '../geometry.ts';

/** Rows ready for the terminal, each exactly `width` cells, with their top left corner at a point. */
export interface Patch extends Point {
  width: number;
  rows: string[];
}

/** The frame that patches make, given that none overlaps another. */
export function compose(patches: Iterable<Patch>): string {
  const frame: (string | undefined)[] = [];
  const ends: number[] = [];
  for (const { x, y, width, rows } of [...patches].sort((a, b) => a.x - b.x)) {
    for (const [index, row] of rows.entries()) {
      const at = y + index;
      frame[at] = (frame[at] ?? '') + ' '.repeat(x - (ends[at] ?? 0)) + row;
      ends[at] = x + width;
    }
  }
  return Array.from(frame, (row = '') => row.trimEnd()).join('\n');
}

/** Holds the patches on show, and hands over one frame for all the changes that come together. */
export class Canvas {
  readonly #patches = new Set<Patch>();
  readonly #onFrame: (frame: string) => void;
  #due = false;

  constructor(onFrame: (frame: string) => void) {
    this.#onFrame = onFrame;
  }

  /** Returns the means to take it off again. */
  place(patch: Patch): () => void {
    this.#patches.add(patch);
    this.#changed();
    return () => {
      this.#patches.delete(patch);
      this.#changed();
    };
  }

  #changed(): void {
    if (this.#due) return;
    this.#due = true;
    queueMicrotask(() => {
      this.#due = false;
      this.#onFrame(compose(this.#patches));
    });
  }
}
