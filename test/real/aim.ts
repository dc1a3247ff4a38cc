/** Where a dialog fell within a send, as the send's receipt tells it. */
export const LANDINGS = ['before paste', 'before press', 'after last look'] as const;
export type Landing = (typeof LANDINGS)[number];

/** Each rehearsal moves the aim by less than the one before. */
const REHEARSAL_STEPS_MS = [160, 120, 80, 50, 30, 20];
export const REHEARSALS = REHEARSAL_STEPS_MS.length;
/** The machine's load drifts, so the aim goes on following it, faster the longer it errs to one side. */
const DRIFT_STEP_MS = 6;
/** How far the sweep reaches past the paste and the press. */
const MARGIN_MS = 20;
const SWEEP_POINTS = 10;

/** Chooses when to release a tool call, counted from the moment that a send gets its text. */
export class Aim {
  #centreMs = 0;
  #shots = 0;
  #direction = 0;
  #streak = 0;
  readonly #windowsMs: number[] = [];

  /** The median time from paste to press. */
  get windowMs() {
    return this.#windowsMs.toSorted((a, b) => a - b)[this.#windowsMs.length >> 1] ?? 0;
  }

  get offsetMs() {
    if (this.#shots < REHEARSALS) return this.#centreMs;
    const along = ((this.#shots - REHEARSALS) % SWEEP_POINTS) / (SWEEP_POINTS - 1);
    return this.#centreMs + (along - 0.5) * (this.windowMs + 2 * MARGIN_MS);
  }

  correct(landing: Landing, windowMs: number | undefined) {
    // It settles where as many sends press as do not, since the press is what can answer.
    const direction = landing === 'after last look' ? -1 : 1;
    this.#streak = direction === this.#direction ? this.#streak + 1 : 1;
    this.#direction = direction;
    this.#centreMs += direction * (REHEARSAL_STEPS_MS[this.#shots++] ?? DRIFT_STEP_MS * this.#streak);
    if (windowMs !== undefined) this.#windowsMs.push(windowMs);
  }
}
