import type { Alarm } from '../../ledger/alarms.ts';
import type { Warning } from '../../ledger/warnings.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import { formatClock } from '../../system/time.ts';
import type { DeckState } from '../store/state.ts';
import { firstRows, wrapLine } from '../text/wrap.ts';

/** Alarms take one row in this many, at most. */
const SCREEN_ROWS_PER_ALARM_ROW = 6;
const SCREEN_ROWS_PER_TROUBLE_ROW = 12;
const MARGINS = ' ! '.length + 1;

export interface AlarmsView {
  /** Alarms and then warnings, oldest first, as many as fit. The key that acknowledges takes these and no others. */
  shown: { source: Alarm | Warning; rows: string[] }[];
  /** How many more there are, where a row is left to say so. */
  more: number;
}

export function selectAlarms({ overview, size }: DeckState): AlarmsView {
  const alarms = overview ? [...overview.alarms, ...overview.warnings] : [];
  const shown: AlarmsView['shown'] = [];
  let room = Math.floor(size.height / SCREEN_ROWS_PER_ALARM_ROW);
  for (const [index, source] of alarms.entries()) {
    const { at, detail } = source;
    const rows = wrapLine(`${formatClock(at)} ${oneLine(detail)}`, size.width - MARGINS);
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
export function troubleRows({ overview, size }: DeckState): string[] {
  if (!overview?.trouble || overview.agents.length === 0) return [];
  const { code, detail } = overview.trouble;
  // A machine that only watches other hosts needs no tmux.
  if ((code === 'no-tmux' || code === 'no-server') && overview.agents.every(({ host }) => host)) return [];
  const width = size.width - MARGINS;
  return firstRows(
    wrapLine(oneLine(detail), width),
    Math.floor(size.height / SCREEN_ROWS_PER_TROUBLE_ROW),
    width,
  );
}

export function alarmRowsWanted(state: DeckState): number {
  const { shown, more } = selectAlarms(state);
  return troubleRows(state).length + shown.flatMap(({ rows }) => rows).length + Math.min(more, 1);
}

/**
 * Whether an alarm has come that was not there before. Alarms that were waiting when the deck opened count as
 * new.
 */
export function hasNewAlarm({ overview }: DeckState, { overview: before }: DeckState): boolean {
  if (!overview || overview.alarms === before?.alarms) return false;
  return overview.alarms.some(
    ({ id, cause }) => !before?.alarms.some((known) => known.id === id && known.cause === cause),
  );
}
