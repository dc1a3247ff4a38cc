import type { Status } from '../ledger/message.ts';

export interface StatusLook {
  glyph: string;
  /** Green is for `delivered` alone. */
  colour: 'green' | 'yellow' | 'magenta' | 'red' | 'dim';
  exitCode: number;
}

export const STATUS_LOOKS: Record<Status, StatusLook> = {
  delivered: { glyph: '✓', colour: 'green', exitCode: 0 },
  sending: { glyph: '→', colour: 'dim', exitCode: 3 },
  pending: { glyph: '…', colour: 'yellow', exitCode: 3 },
  inbox: { glyph: '✉', colour: 'magenta', exitCode: 4 },
  unconfirmed: { glyph: '?', colour: 'red', exitCode: 5 },
  cancelled: { glyph: '×', colour: 'dim', exitCode: 6 },
};

export function isOpen(status: Status): boolean {
  return status !== 'delivered' && status !== 'cancelled';
}
