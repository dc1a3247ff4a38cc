import { finishUpgrade } from '../courier/upgrade.ts';
import { MailLedger } from '../delivery/store.ts';
import { Profiles } from '../fleet/profiles.ts';
import { stateFolder } from '../system/config/folders.ts';
import type { SocketChoice } from '../system/tmux/socket.ts';
import * as operations from './operations.ts';
import { type Context, createContext } from './shared/context.ts';
import { loadSettings } from './shared/settings.ts';
import { explainMissing } from './shared/targets.ts';

type Operations = {
  [Name in keyof typeof operations]: (typeof operations)[Name] extends (
    context: Context,
    ...args: infer Args
  ) => infer Result
    ? (...args: Args) => Result
    : never;
};

/** What the CLI, the MCP server, the library and the deck call. An operation that cannot do its job throws a `Failure`. */
export interface Api extends Operations {
  /** The state folder. */
  home: string;
  profiles: Profiles;
  /** Waits for the operations in flight, stops the watches, and closes the ledger. */
  close(): Promise<void>;
}

export interface ApiOptions extends SocketChoice {
  /** The state folder, if not the usual one. */
  home?: string | undefined;
  /** Leaves out the hosts of the config. A host is always asked so, and so never asks further. */
  local?: boolean | undefined;
  /** For reading a message: a mistake in the config must not keep it from its reader. */
  withoutConfig?: boolean | undefined;
  /** The caller's conversation, as Codex names it in each MCP call. */
  thread?: string | undefined;
}

export async function openApi({
  home = stateFolder(),
  local,
  withoutConfig,
  thread,
  ...socket
}: ApiOptions): Promise<Api> {
  const { config, profiles } = withoutConfig
    ? { config: {}, profiles: await new Profiles().load() }
    : await loadSettings();
  const ledger = new MailLedger(home);
  const context = {
    ...createContext(socket, { config: local ? { ...config, hosts: undefined } : config, profiles }, ledger),
    thread,
  };
  finishUpgrade(ledger, context.server.socket);
  const inFlight = new Set<Promise<unknown>>();

  /** `close` waits for an operation, and a watch shows what it did as soon as it ends. */
  function supervise<Result>(result: Result): Result {
    if (!(result instanceof Promise)) return result;
    const explained = result.catch((error) => explainMissing(context.server, error));
    const running = explained.finally(() => {
      inFlight.delete(running);
      for (const watch of context.watches) watch.refresh();
    });
    inFlight.add(running);
    return running as Result;
  }

  const bound = Object.entries(operations).map(([name, operation]) => [
    name,
    (...args: unknown[]) => supervise(Reflect.apply(operation, undefined, [context, ...args])),
  ]);
  return {
    ...(Object.fromEntries(bound) as Operations),
    home,
    profiles,
    async close() {
      await Promise.allSettled(inFlight);
      await Promise.allSettled([...context.watches].map((watch) => watch.stop()));
      const closing = [...context.servers.values()].map(({ tmux }) => tmux.close());
      ledger.db.close();
      await Promise.all(closing);
    },
  };
}

/** An API for the length of one piece of work. */
export async function withApi<Result>(
  options: ApiOptions,
  work: (api: Api) => Result | Promise<Result>,
): Promise<Result> {
  const api = await openApi(options);
  try {
    return await work(api);
  } finally {
    await api.close();
  }
}
