import { resolve } from 'node:path';
import type { ApiOptions } from '../api/api.ts';
import type { SendOptions as Request } from '../api/send.ts';
import { Failure, messageOf } from '../system/errors.ts';
import type { Options, SendOptions } from './types.ts';

export function apiOptions({ socketName, socketPath, home }: Options): ApiOptions {
  return { socketName, socketPath, home: home && resolve(home) };
}

export function requestFrom(options: SendOptions): Request {
  const { from, ifBusy, idempotencyKey, noType, deadline, at, after, due } = options;
  const times = { deadline: deadline?.valueOf(), at: at?.valueOf(), due: due?.valueOf() };
  return { from, ifBusy, idempotencyKey, noType, ...times, after: after && [...new Set(after)] };
}

/** Every error that the library throws has a `code`. */
export function throwWithCode(error: unknown): never {
  if (error instanceof Failure) throw error;
  throw Object.assign(new Failure('error', messageOf(error)), { cause: error });
}
