import { createContext, Script } from 'node:vm';
import { messageOf } from '../system/errors.ts';

/** A screen takes about a millisecond to read. `/(a+)+$/` can take years. */
const LIMIT_MS = 200;

/** Keeps one user's profile from hanging readback. Once its work has been stopped, it is given no more. */
export class TimeLimit {
  /** Why its work was stopped, with the key of the pattern at fault. */
  fault: string | undefined;
  #isRunning = false;
  #key: string | undefined;
  #sandbox: { script: Script; context: { work?: () => unknown } } | undefined;

  /** The result of `work`, or undefined if that was stopped. */
  run<Result>(work: () => Result): Result | undefined {
    if (this.#isRunning) return work();
    const start = process.cpuUsage();
    for (let timeout = LIMIT_MS + 50; this.fault === undefined; timeout *= 2) {
      this.#isRunning = true;
      this.#key = undefined;
      try {
        return this.#withTimeout(work, timeout);
      } catch (error) {
        const isTimeout = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
        // V8 finds only on first use that a pattern is too large, or overflows its stack.
        if (!isTimeout && !(error instanceof SyntaxError || error instanceof RangeError)) throw error;
        // On a busy machine the time can pass with little work done, which is not the pattern's fault.
        const { user, system } = process.cpuUsage(start);
        if (isTimeout && (user + system) / 1000 < LIMIT_MS) continue;
        const cause = isTimeout
          ? 'A pattern takes too long. Avoid a repeat inside a repeat'
          : messageOf(error);
        this.fault = this.#key ? `${this.#key}: ${cause}` : cause;
      } finally {
        this.#isRunning = false;
      }
    }
    return undefined;
  }

  /** A pattern that runs under this limit wherever it is used. Stopped, it matches nothing. */
  pattern(source: string, flags: string, key: string): RegExp {
    const plain = new RegExp(source, flags);
    const exec = (text: string): RegExpExecArray | null => {
      this.#key = key;
      const match = plain.exec(text);
      this.#key = undefined;
      return match;
    };
    // `test`, `match`, `replace` and `search` all call a pattern's own `exec`.
    return Object.assign(new RegExp(source, flags), {
      exec: (text: string) => this.run(() => exec(text)) ?? null,
    });
  }

  /** Only a script's timeout can stop a regular expression that is running. */
  #withTimeout<Result>(work: () => Result, timeout: number): Result {
    this.#sandbox ??= { script: new Script('work()'), context: createContext() };
    this.#sandbox.context.work = work;
    return this.#sandbox.script.runInContext(this.#sandbox.context, { timeout });
  }
}
