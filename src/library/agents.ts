import { openApi, withApi } from '../api/api.ts';
import { agentsOrRefuse } from '../fleet/targets.ts';
import { hasSameFields } from '../system/collections.ts';
import { apiOptions, throwWithCode } from './open.ts';
import { checkOptions } from './options.ts';
import type { Agent, Options, Snapshot, WatchOptions } from './types.ts';

/** Every agent and its state. One that exited stays listed for 24 hours. */
export async function list(options: Options = {}): Promise<Agent[]> {
  return agentsOrRefuse(
    await withApi(apiOptions(checkOptions(options)), (api) => api.list()).catch(throwWithCode),
  );
}

/**
 * A snapshot at once, and another after each change, until the signal aborts or the loop is left. A slow
 * reader gets the latest snapshot, never a backlog.
 */
export async function* watch(options: WatchOptions = {}): AsyncGenerator<Snapshot, void, void> {
  const api = await openApi(apiOptions(checkOptions(options))).catch(throwWithCode);
  const { signal } = options;
  let latest: Snapshot | undefined;
  let wake = (): void => {};
  api.watch(({ agents, receipts, trouble, warnings }) => {
    // The watcher also reports each change of a screen, which a snapshot does not hold.
    const snapshot = { agents, receipts, trouble, warnings };
    if (hasSameFields<Snapshot>(snapshot, latest)) return;
    latest = snapshot;
    wake();
  });

  // An abort must stop the watcher even if the reader never asks for another snapshot.
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    wake();
    stopped ??= api.close();
    return stopped;
  };
  signal?.addEventListener('abort', stop);

  try {
    let yielded: Snapshot | undefined;
    while (!signal?.aborted) {
      if (latest && latest !== yielded) {
        yielded = latest;
        yield latest;
      } else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    signal?.removeEventListener('abort', stop);
    await stop();
  }
}
