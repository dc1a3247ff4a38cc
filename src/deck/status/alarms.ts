import type { Alarm, Warning } from '../../ledger/alarms.ts';
import { oneLine } from '../../system/text.ts';
import { formatClock } from '../../system/time.ts';
import type { Binding } from '../shared/mode.ts';
import { attempt, type Deck, type SharedState } from '../shared/slice.ts';
import type { Line } from '../text/line.ts';
import { wrapAtMost, wrapLine } from '../text/wrap.ts';

/** Alarms take one row in this many, at most. */
const SCREEN_ROWS_PER_ALARM_ROW = 6;
const SCREEN_ROWS_PER_TROUBLE_ROW = 12;
const MARGINS = ' ! '.length + 1;

interface AlarmsInView {
  /** Alarms and then warnings, oldest first, as many as fit. */
  shown: { source: Alarm | Warning; rows: string[] }[];
  /** How many more there are, where a row is left to say so. */
  more: number;
}

function alarmsInView({ overview, size }: SharedState): AlarmsInView {
  const alarms = overview ? [...overview.alarms, ...overview.warnings] : [];
  const shown: AlarmsInView['shown'] = [];
  let room = Math.floor(size.height / SCREEN_ROWS_PER_ALARM_ROW);
  for (const [index, source] of alarms.entries()) {
    const rows = wrapLine(`${formatClock(source.at)} ${oneLine(source.detail)}`, size.width - MARGINS);
    const needed = rows.length + (index < alarms.length - 1 ? 1 : 0);
    if (index > 0 && needed > room) break;
    // What is left of one that is too tall joins its last row, which is then cut with an ellipsis.
    const kept = rows.length > room ? [...rows.slice(0, room - 1), rows.slice(room - 1).join('')] : rows;
    shown.push({ source, rows: kept });
    room -= kept.length;
  }
  return { shown, more: room > 0 ? alarms.length - shown.length : 0 };
}

/** Why tmux cannot be read, such as a timeout. With no agents listed, the welcome panel says it instead. */
function troubleRows({ overview, size }: SharedState): string[] {
  if (!overview?.trouble || overview.agents.length === 0) return [];
  const { code, detail } = overview.trouble;
  // A machine that only watches other hosts needs no tmux.
  if ((code === 'no-tmux' || code === 'no-server') && overview.agents.every(({ host }) => host)) return [];
  return wrapAtMost(
    Math.floor(size.height / SCREEN_ROWS_PER_TROUBLE_ROW),
    oneLine(detail),
    size.width - MARGINS,
  );
}

function flagged(rows: string[]): Line[] {
  return rows.map((text, y) => [
    y === 0 ? { text: '!', tone: 'red', bold: true } : { text: ' ' },
    { text: ' ' },
    { text, tone: 'red' },
  ]);
}

export function alarmLines(state: SharedState): Line[] {
  const { shown, more } = alarmsInView(state);
  const lines = [troubleRows(state), ...shown.map(({ rows }) => rows)].flatMap(flagged);
  return more > 0
    ? [...lines, [{ text: '  ' }, { text: `and ${more} more`, tone: 'red', bold: true }]]
    : lines;
}

/** Alarms that were waiting when the deck opened count as new. */
export function hasNewAlarm({ overview }: SharedState, { overview: before }: SharedState): boolean {
  if (!overview || overview.alarms === before?.alarms) return false;
  return overview.alarms.some(
    ({ id, cause }) => !before?.alarms.some((known) => known.id === id && known.cause === cause),
  );
}

/** Only those in view: an alarm that nobody saw must not be silenced with them. */
function acknowledge(deck: Deck): Promise<void> {
  return attempt(deck, 'Not acknowledged', async () => {
    for (const { source } of alarmsInView(deck.get()).shown) {
      if ('id' in source) deck.api.acknowledge(source.id);
      else deck.api.acknowledgeWarnings(source.kind);
    }
    return null;
  });
}

export const ACKNOWLEDGE: Binding = {
  keys: ['A'],
  help: 'Acknowledge the alarms in view',
  hint: 'acknowledge',
  ignoredInText: true,
  suggested: ({ overview }) => Boolean(overview?.alarms.length || overview?.warnings.length),
  run: acknowledge,
};
