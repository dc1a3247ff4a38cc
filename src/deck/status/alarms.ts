import type { Warning } from '../../ledger/alarms.ts';
import type { Notice } from '../../plans/notices.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { oneLine } from '../../system/text.ts';
import { formatClock } from '../../system/time.ts';
import type { Binding } from '../shared/mode.ts';
import { attempt, type Deck, mailHasChanged, orNotify, type SharedState } from '../shared/slice.ts';
import type { Line } from '../text/line.ts';
import { wrapAtMost, wrapLine } from '../text/wrap.ts';

/** Alarms take one row in this many, at most. */
const SCREEN_ROWS_PER_ALARM_ROW = 4;
const SCREEN_ROWS_PER_TROUBLE_ROW = 12;
const MARGINS = ' ! '.length + 1;
/** On a phone, one row would hold little more than the agent's name. */
const WIDTH_FOR_ONE_ROW = 70;

interface AlarmsInView {
  /** As many as fit, oldest first. Those that are mending themselves come last. */
  shown: { source: Notice | Warning; rows: string[] }[];
  /** How many more there are. */
  more: number;
}

const isMending = (source: Notice | Warning): boolean => 'id' in source && source.isMending;

/** The words of a cause follow its mail, as when one more step comes to wait for it. */
export function followAlarms(deck: Deck, before: SharedState): void {
  const { overview } = deck.get();
  if (!overview || !mailHasChanged(overview, before.overview)) return;
  orNotify(deck, 'The alarms cannot be read', () => deck.set({ causes: deck.api.notices(overview.alarms) }));
}

/** Short of room, an alarm's command goes first, since the deck has a key for it, and then its time. */
function alarmRows(source: Notice | Warning, most: number, width: number): string[] {
  const timed = (text: string): string => `${formatClock(source.at)} ${oneLine(text)}`;
  const whole = timed(source.detail);
  if (!('id' in source) || widthOf(whole) <= width) return wrapAtMost(most, whole, width);
  const rows = width < WIDTH_FOR_ONE_ROW ? Math.min(most, 2) : 1;
  const forms = [timed(source.summary), oneLine(source.summary)];
  const fitting = forms.find((text) => wrapLine(text, width).length <= rows);
  return wrapAtMost(rows, fitting ?? timed(source.summary), width);
}

function alarmsInView({ overview, causes, size }: SharedState): AlarmsInView {
  const all = [...causes, ...(overview?.warnings ?? [])].sort(
    (a, b) => Number(isMending(a)) - Number(isMending(b)),
  );
  const room = Math.floor(size.height / SCREEN_ROWS_PER_ALARM_ROW);
  const fitting = all.length > room ? all.slice(0, room - 1) : all;
  const rowsEach = Math.max(Math.floor(room / all.length), 1);
  return {
    shown: fitting.map((source) => ({ source, rows: alarmRows(source, rowsEach, size.width - MARGINS) })),
    more: all.length - fitting.length,
  };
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

function flagged(rows: string[], isCalm = false): Line[] {
  const [glyph, tone] = isCalm ? (['◷', 'yellow'] as const) : (['!', 'red'] as const);
  return rows.map((text, y) => [
    y === 0 ? { text: glyph, tone, bold: true } : { text: ' ' },
    { text: ' ' },
    { text, tone },
  ]);
}

export function alarmLines(state: SharedState): Line[] {
  const { shown, more } = alarmsInView(state);
  const lines = [
    ...flagged(troubleRows(state)),
    ...shown.flatMap(({ source, rows }) => flagged(rows, isMending(source))),
  ];
  return more > 0
    ? [...lines, [{ text: '  ' }, { text: `and ${more} more`, tone: 'red', bold: true }]]
    : lines;
}

/** Alarms that were waiting when the deck opened count as new. One that mends itself rings no bell. */
export function hasNewAlarm({ causes }: SharedState, { causes: before }: SharedState): boolean {
  const isKnown = ({ key }: Notice): boolean => before.some((known) => known.key === key && !known.isMending);
  return causes !== before && causes.some((cause) => !cause.isMending && !isKnown(cause));
}

/** Only those in view: an alarm that nobody saw must not be silenced with them. */
function acknowledge(deck: Deck): Promise<void> {
  return attempt(deck, 'Not acknowledged', async () => {
    for (const { source } of alarmsInView(deck.get()).shown) {
      if ('id' in source) for (const { id } of source.alarms) deck.api.acknowledge(id);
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
