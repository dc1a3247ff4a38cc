import { hostOf } from '../delivery/address.ts';
import { groupBy } from '../system/collections.ts';
import type { Context } from './context.ts';
import { localMailer } from './local/mail.ts';
import type { Mailer } from './mailer.ts';
import { type Operations, operationsBy, runHere } from './operations.ts';
import { operationsOn } from './remote/call.ts';
import { remoteMailer } from './remote/mail.ts';

/** This machine, or a host over ssh. The API finds the one that a target or a key names, and calls it. */
export interface Machine extends Operations {
  /** Null for this machine. */
  host: string | null;
  mail: Mailer;
}

export function machineAt(context: Context, host: string | null): Machine {
  if (host !== null)
    return { host, ...operationsOn(context.config, host), mail: remoteMailer(context, host) };
  const operations = operationsBy((call, options) => runHere(context, call, options));
  return { host, ...operations, mail: localMailer(context) };
}

/** The machine of an agent's key, or of a message's socket. */
export function machineOf(context: Context, address: string): Machine {
  return machineAt(context, hostOf(address));
}

/** The items, sorted out by the machine of each one's key or socket. */
export function byMachine<Item>(
  context: Context,
  items: Item[],
  addressOf: (item: Item) => string,
): [Machine, Item[]][] {
  const byHost = groupBy(items, (item) => hostOf(addressOf(item)));
  return [...byHost].map(([host, some]) => [machineAt(context, host), some]);
}
