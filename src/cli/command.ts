import { type Command, InvalidArgumentError } from 'commander';
import { type ApiOptions, withApi } from '../api/api.ts';
import { parseDeadline, parseDuration, parseSince } from '../system/time.ts';

// What every command shares: the global flags, and the readers of a flag's value.

const WRITE_A_TIME = 'Write a time such as 06:00, or a duration such as 2h';

/** The flags that every command takes, under the names that commander gives them. */
export interface GlobalOptions {
  L?: string;
  S?: string;
  json?: boolean;
  local?: boolean;
}

// biome-ignore lint/suspicious/noExplicitAny: commander hands over arguments untyped; each handler declares its own.
type Handler = (...args: any[]) => void | Promise<void>;

/** An action that hands a handler its arguments, and then all options, the global ones included. */
export function run(handler: Handler): Handler {
  return function (this: Command) {
    return handler(...this.processedArgs, this.optsWithGlobals());
  };
}

/** The same for a handler that first takes the API, which stays open until it ends. */
export function runWithApi(handler: Handler): Handler {
  return run((...args) => withApi(apiOptions(args.at(-1)), (api) => handler(api, ...args)));
}

export function apiOptions({ L, S, local }: GlobalOptions): ApiOptions {
  return { socketName: L, socketPath: S, local };
}

export function duration(value: string): number {
  const ms = parseDuration(value);
  if (ms === undefined) throw new InvalidArgumentError('Write a duration such as 30s, 5m or 1h30m');
  return ms;
}

/** It stays text, since a time of day in `--due` depends on `--at`. */
export function futureTime(value: string): string {
  if (parseDeadline(value, Date.now()) !== undefined) return value;
  throw new InvalidArgumentError(WRITE_A_TIME);
}

export function pastTime(value: string): number {
  const at = parseSince(value, Date.now());
  if (at === undefined) throw new InvalidArgumentError(WRITE_A_TIME);
  return at;
}

export function count(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('Write a whole number above zero');
  return Number(value);
}

export function word(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It cannot be empty');
  return value;
}

export function ids(value: string, earlier: string[] = []): string[] {
  const given = value.split(',').map((id) => id.trim());
  if (given.includes('')) throw new InvalidArgumentError('Give one id, or several with commas between them');
  return [...new Set([...earlier, ...given])];
}
