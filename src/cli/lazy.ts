import type { Command } from 'commander';

// biome-ignore lint/suspicious/noExplicitAny: commander hands over arguments untyped; each handler declares its own.
type Handler = (...args: any[]) => Promise<void>;

/** Loads a command's code only when it runs, and hands it its arguments and then all options. */
export function lazy(load: () => Promise<Handler>): Handler {
  return async function (this: Command) {
    await (await load())(...this.processedArgs, this.optsWithGlobals());
  };
}
