import { ensureCourier, reviveCouriers } from '../courier/detach.ts';
import { finishUpgrade } from '../courier/upgrade.ts';
import { MailLedger } from '../delivery/store.ts';
import { Profiles } from '../fleet/profiles.ts';
import { createContext, loadSettings } from '../machines/context.ts';
import { type CarryOut, runForLaptop } from '../machines/operations.ts';
import { explainMissing } from '../machines/targets.ts';
import { isFailure, orElse } from '../system/errors.ts';
import { stateFolder } from '../system/files/folders.ts';
import type { SocketChoice } from '../system/tmux/tmux.ts';
import * as agents from './agents.ts';
import * as alarms from './alarms.ts';
import * as answers from './answers.ts';
import { type ApiContext, KeyQueue, refreshWatches } from './context.ts';
import * as inbox from './inbox.ts';
import * as learning from './learning.ts';
import * as mail from './mail.ts';
import * as panes from './panes.ts';
import * as planFiles from './plan-files.ts';
import * as plans from './plans.ts';
import * as recovery from './recovery.ts';
import * as starting from './starting.ts';
import * as watch from './watch.ts';

/** Each export of these modules becomes a method of `Api`. `doctor` and `profiles` are apart: they need no ledger. */
const METHODS = {
  ...mail,
  ...inbox,
  ...answers,
  ...agents,
  ...starting,
  ...panes,
  ...learning,
  ...plans,
  ...planFiles,
  ...recovery,
  ...alarms,
  ...watch,
  runForLaptop,
};

type Methods = {
  [Name in keyof typeof METHODS]: (typeof METHODS)[Name] extends (
    context: ApiContext,
    ...args: infer Args
  ) => infer Result
    ? (...args: Args) => Result
    : never;
};

/** What the CLI, the MCP server, the library and the deck call. A method that cannot do its job throws a `Failure`. */
export interface Api extends Methods {
  /** The state folder. */
  home: string;
  profiles: Profiles;
  /** Waits for the calls in flight, stops the watches, and closes the ledger. */
  close(): Promise<void>;
}

export interface ApiOptions extends SocketChoice {
  /** The state folder, if not the usual one. */
  home?: string | undefined;
  /** Leaves out the hosts of the config. A host is always asked so, and so never asks further. */
  local?: boolean | undefined;
  /** For reading a message: a mistake in the config must not keep it from its reader. */
  withoutConfig?: boolean | undefined;
  /** Starts no courier for work that has none. For a caller that must change nothing, or that is the courier. */
  withoutCourier?: boolean | undefined;
  /** The caller's conversation, as Codex names it in each MCP call. */
  thread?: string | undefined;
}

export async function openApi({
  home = stateFolder(),
  local,
  withoutConfig,
  withoutCourier,
  thread,
  ...socket
}: ApiOptions): Promise<Api> {
  const settings = withoutConfig
    ? { config: {}, profiles: await new Profiles().load() }
    : await loadSettings();
  const config = local ? { ...settings.config, hosts: undefined } : settings.config;
  const ledger = new MailLedger(home);
  const context: ApiContext = {
    ...createContext(socket, { ...settings, config }, ledger),
    thread,
    sentHere: new Set(),
    profileWarnings: new Map(),
    transcriptChecks: new Map(),
    watches: new Set(),
    keyQueue: new KeyQueue(),
  };
  finishUpgrade(context, context.server.socket);
  if (!withoutCourier) reviveCouriers(context, context.server.socket);
  const inFlight = new Set<Promise<unknown>>();

  /** `close` waits for a call, and a watch shows what it did as soon as it ends. */
  function supervise<Result>(result: Result): Result {
    if (!(result instanceof Promise)) return result;
    const explained = result.catch((error) => explainMissing(context.server, error));
    const running = explained.finally(() => {
      inFlight.delete(running);
      refreshWatches(context);
    });
    inFlight.add(running);
    return running as Result;
  }

  const bound = Object.entries(METHODS).map(([name, method]) => [
    name,
    (...args: unknown[]) => supervise(Reflect.apply(method, undefined, [context, ...args])),
  ]);
  return {
    ...(Object.fromEntries(bound) as Methods),
    home,
    profiles: settings.profiles,
    async close() {
      await Promise.allSettled(inFlight);
      await Promise.allSettled([...context.watches].map((watching) => watching.stop()));
      // This process may have raised an alarm that the webhook has yet to take.
      const { socket } = context.server;
      if (
        config.webhook &&
        !withoutCourier &&
        orElse(false, isFailure, () => ledger.posts.areWaiting(socket))
      )
        ensureCourier(context, socket);
      ledger.db.close();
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

/** Acts as a host for one call from another readback: on stdin, or `given` where that takes the terminal. */
export async function serveRpc(options: ApiOptions, given?: string): Promise<void> {
  const { answerCall, callIn } = await import('../machines/rpc.ts');
  const carryOut: CarryOut = (call, callOptions) =>
    withApi({ ...options, local: true }, (api) => api.runForLaptop(call, callOptions));
  await (given ? carryOut(callIn(given), {}) : answerCall(process.stdin, process.stdout, carryOut));
}
