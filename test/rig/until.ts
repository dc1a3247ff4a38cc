import { setTimeout as pause } from 'node:timers/promises';

/** Resolves with the first truthy result. For code that also runs outside vitest; tests have `expect.poll`. */
export async function until<T>(
  what: string | (() => string | Promise<string>),
  look: () => T | Promise<T>,
  timeoutMs = 30_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  for (let pauseMs = 20; ; pauseMs = Math.min(pauseMs * 1.5, 150)) {
    const seen = await look();
    if (seen) return seen;
    if (Date.now() > deadline) {
      throw new Error(`Gave up waiting for ${typeof what === 'string' ? what : await what()}`);
    }
    await pause(pauseMs);
  }
}
