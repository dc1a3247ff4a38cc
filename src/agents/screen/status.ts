import { closingNotice } from '../ending.ts';
import type { Profile } from '../profile.ts';
import type { HistoryRow, Reading } from '../reading.ts';
import { type Regions, shows } from './rules.ts';

type Status = Pick<Reading, 'cannotQueue' | 'queueUnsafe' | 'background' | 'hasGoal' | 'tally'>;

/** What an agent says of itself around its box, beyond its state. */
export function statusOf({ screen }: Profile, regions: Regions, widgetRows: string[]): Status {
  const { cannotQueue, safeQueue } = screen;
  const { footer = [] } = regions;
  const status = [...widgetRows, ...footer].join('\n');
  const background = screen.background?.exec(status)?.[0];
  const tally = screen.tally?.exec(footer.join('\n'))?.[0];
  return {
    ...(shows(cannotQueue, 'screen', regions) && { cannotQueue: true }),
    ...(safeQueue && !shows(safeQueue, 'footer', regions) && { queueUnsafe: true }),
    ...(background && { background }),
    ...(screen.goal?.test(status) && { hasGoal: true }),
    ...(tally && { tally }),
  };
}

/** The usage limit that a rule found in `signs`. Claude says below its box if it now waits for Enter. */
export function limitOf(
  { screen }: Profile,
  history: HistoryRow[],
  signs: string[],
  belowBox: string[],
): NonNullable<Reading['limit']> {
  const { start } = closingNotice(history);
  const isClosing = start !== undefined && history[start]?.ending?.outcome === 'failed';
  const notice = inOneLine(isClosing ? history.slice(start).map(({ text }) => text) : signs);
  return { notice, resumes: screen.resumes?.test(inOneLine([notice, ...belowBox])) ?? false };
}

function inOneLine(rows: string[]): string {
  return rows.join(' ').replace(/\s+/g, ' ').trim();
}
