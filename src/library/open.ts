import { resolve } from 'node:path';
import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { Core } from '../delivery/core.ts';
import { Failure, messageOf } from '../errors.ts';
import { stateFolder } from '../ledger/home.ts';
import { Ledger } from '../ledger/ledger.ts';
import { checked } from './options.ts';
import type { Options } from './types.ts';

export async function openCore(options: Options, config?: Config): Promise<Core> {
  const { socketName, socketPath, home } = checked(options);
  const settings = config ?? (await loadConfig());
  return new Core({ socketName, socketPath }, settings, new Ledger(home ? resolve(home) : stateFolder()));
}

/** A core for the length of one call, so that the caller has nothing to close. */
export async function withCore<Result>(
  options: Options,
  work: (core: Core) => Promise<Result>,
  config?: Config,
): Promise<Result> {
  const core = await openCore(options, config).catch(throwWithCode);
  try {
    return await work(core).catch(throwWithCode);
  } finally {
    core.close();
  }
}

export function throwWithCode(error: unknown): never {
  if (error instanceof Failure) throw error;
  throw Object.assign(new Failure('error', messageOf(error)), { cause: error });
}
