import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { Core } from '../delivery/core.ts';

/** The flags that every command takes, under the names that commander gives them. */
export interface GlobalOptions {
  L?: string;
  S?: string;
  json?: boolean;
  /** Leaves out the hosts of the config. A host is always asked so, and so never asks further. */
  local?: boolean;
  /** The command ends with its stdin, which is how a host learns that the link has closed. */
  tethered?: boolean;
}

export async function withCore<Result>(
  { L, S, local }: GlobalOptions,
  work: (core: Core) => Promise<Result>,
  config?: Config,
): Promise<Result> {
  const settings = config ?? (await loadConfig());
  const core = new Core(
    { socketName: L, socketPath: S },
    local ? { ...settings, hosts: undefined } : settings,
  );
  try {
    return await work(core);
  } finally {
    core.close();
  }
}

/** Aborts once a tethered command's stdin has ended. It does not keep the process alive. */
export function tether({ tethered }: GlobalOptions): AbortSignal {
  const cut = new AbortController();
  if (tethered)
    process.stdin
      .on('close', () => cut.abort())
      .resume()
      .unref?.();
  return cut.signal;
}
