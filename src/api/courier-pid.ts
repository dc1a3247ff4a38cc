import type { Context } from './shared/context.ts';

/** The process that is this server's courier, if any. */
export function courierPid({ ledger, server }: Context): number | undefined {
  return ledger.roles.holderPid('courier', server.socket);
}
