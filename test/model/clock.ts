/** Virtual time. Whatever falls due while it advances runs in order. */
export class Clock {
  now = 0;
  #due: { at: number; run: () => void }[] = [];

  after(ms: number, run: () => void) {
    this.#due.push({ at: this.now + ms, run });
    this.#due.sort((a, b) => a.at - b.at);
  }

  /** How long it is until anything happens. */
  get quietMs() {
    return (this.#due[0]?.at ?? Infinity) - this.now;
  }

  advance(ms: number) {
    const end = this.now + ms;
    while (this.#due[0]?.at <= end) {
      const { at, run } = this.#due.shift();
      this.now = at;
      run();
    }
    this.now = end;
  }
}
