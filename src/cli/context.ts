import type { ApiOptions } from '../api/api.ts';

/** The flags that every command takes, under the names that commander gives them. */
export interface GlobalOptions {
  L?: string;
  S?: string;
  json?: boolean;
  local?: boolean;
  /** The command ends with its stdin, which is how a host learns that the link has closed. */
  tethered?: boolean;
}

export function apiOptions({ L, S, local }: GlobalOptions): ApiOptions {
  return { socketName: L, socketPath: S, local };
}

/** With `--tethered`, aborts once stdin has ended. It does not keep the process alive. */
export function stdinClosed({ tethered }: GlobalOptions): AbortSignal {
  const closed = new AbortController();
  if (tethered)
    process.stdin
      .on('close', () => closed.abort())
      .resume()
      .unref?.();
  return closed.signal;
}
