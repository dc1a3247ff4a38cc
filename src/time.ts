import prettyMs from 'pretty-ms';

/** The largest unit alone, for columns: `0.3s`, `40s`, `20m`, `2h`. */
export function formatAge(ms: number, { tenths = false }: { tenths?: boolean } = {}): string {
  if (tenths && ms < 9950) return `${(Math.max(ms, 0) / 1000).toFixed(1)}s`;
  return ms < 1000 ? '0s' : prettyMs(ms, { compact: true });
}

/** Local time as `10:41`, or `10:41:07`. */
export function formatClock(at: number, { seconds = false }: { seconds?: boolean } = {}): string {
  return new Date(at).toTimeString().slice(0, seconds ? 8 : 5);
}
