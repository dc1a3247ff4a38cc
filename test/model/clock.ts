interface Timer {
  at: number;
  run: () => void;
  /** It hands control to a process, which keeps it until it sleeps again or ends. */
  isProcess: boolean;
}

/** Virtual time. Processes take turns on it, so a run depends on nothing but its scenario. */
export class Clock {
  now = 0;
  #timers: Timer[] = [];
  #yield = () => {};
  #crash: unknown;

  after(ms: number, run: () => void, isProcess = false) {
    const at = this.now + ms;
    this.#timers.splice(this.#timers.findLastIndex((timer) => timer.at <= at) + 1, 0, { at, run, isProcess });
  }

  start(ms: number, process: () => Promise<unknown>) {
    const crashed = (error: unknown) => {
      this.#crash ??= error;
    };
    this.after(
      ms,
      () =>
        void process()
          .catch(crashed)
          .finally(() => this.#yield()),
      true,
    );
  }

  sleep(ms: number) {
    return new Promise<void>((resolve) => {
      this.after(ms, resolve, true);
      this.#yield();
    });
  }

  /** As SIGKILL does: the process never runs again, not even a `finally`. */
  kill() {
    return new Promise<never>(() => this.#yield());
  }

  /** How long it is until anything but a process acts. */
  get quietMs() {
    return (this.#timers.find(({ isProcess }) => !isProcess)?.at ?? Infinity) - this.now;
  }

  async run(untilMs: number) {
    while (this.#timers[0]?.at <= untilMs) {
      const { at, run, isProcess } = this.#timers.shift();
      this.now = at;
      if (!isProcess) run();
      else
        await new Promise<void>((resolve) => {
          this.#yield = resolve;
          run();
        });
      if (this.#crash) throw this.#crash;
    }
  }
}
