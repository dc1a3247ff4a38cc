import type { Status } from './progress.ts';

export interface StatusStyle {
  glyph: string;
  /** Green is for `delivered` alone. */
  colour: 'green' | 'yellow' | 'magenta' | 'red' | 'dim';
  exitCode: number;
}

export const STATUS_STYLES: Record<Status, StatusStyle> = {
  delivered: { glyph: '✓', colour: 'green', exitCode: 0 },
  sending: { glyph: '→', colour: 'dim', exitCode: 3 },
  pending: { glyph: '…', colour: 'yellow', exitCode: 3 },
  inbox: { glyph: '✉', colour: 'magenta', exitCode: 4 },
  unconfirmed: { glyph: '?', colour: 'red', exitCode: 5 },
  cancelled: { glyph: '×', colour: 'dim', exitCode: 6 },
};
