import { resolve } from 'node:path';
import type { ApiOptions } from '../api/api.ts';
import { Failure, messageOf } from '../errors.ts';
import type { Options } from './types.ts';

export function apiOptions({ socketName, socketPath, home }: Options): ApiOptions {
  return { socketName, socketPath, home: home && resolve(home) };
}

/** Every error that the library throws has a `code`. */
export function throwWithCode(error: unknown): never {
  if (error instanceof Failure) throw error;
  throw Object.assign(new Failure('error', messageOf(error)), { cause: error });
}
