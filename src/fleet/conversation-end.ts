import type { Reading } from '../agents/reading.ts';
import { digestOf } from '../system/text.ts';

const END_ROWS = 24;
const END_CHARS = 300;

/** Changes when the conversation goes on. It stays when the rows wrap anew, or a growing box pushes some off the top. */
export function digestOfEnd({ history }: Reading): string {
  const rows = history.slice(-END_ROWS).map(({ text }) => text);
  return digestOf(rows.join('').replace(/\s+/g, '').slice(-END_CHARS));
}
