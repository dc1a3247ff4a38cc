import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { Core } from '../delivery/core.ts';

/** The flags that every command takes, under the names that commander gives them. */
export interface GlobalOptions {
  L?: string;
  S?: string;
  json?: boolean;
}

export async function withCore<Result>(
  { L, S }: GlobalOptions,
  work: (core: Core) => Promise<Result>,
  config?: Config,
): Promise<Result> {
  const core = new Core({ socketName: L, socketPath: S }, config ?? (await loadConfig()));
  try {
    return await work(core);
  } finally {
    core.close();
  }
}
