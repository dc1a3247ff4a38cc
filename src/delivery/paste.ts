import { rowKey } from '../agents/echoes.ts';
import type { HistoryRow, Screen } from '../agents/reading.ts';
import { withoutEllipsis, withoutWhitespace } from '../system/text.ts';
import type { Tick } from '../system/time.ts';
import type { RecordPlace } from '../turns/turn.ts';

/** What an agent draws in place of the rest of a long message, such as "… +22 lines". */
const LINE_COUNT_ROW = /^\(?(…|\.\.\.|⋮)(\+?\d+\p{L}{0,8})?\)?$/u;
/** A longer pause between looks is a gap in watching. */
const GAP_MS = 3000;
/** A message unseen for longer than this may be long gone, and an echo like it someone else's. */
const UNSEEN_MS = 10_000;
/** An agent may draw the echo a frame before it empties the queue, so the baseline in use lags by this much. */
const LAG_MS = 1000;

/** One typing of a message into its recipient's pane. */
export interface Paste {
  readonly typedAt: number;
  /** Its place among the pastes into that agent. The time of day can step back, and this cannot. */
  readonly seq: number;
  /** The transcript's record of it, which can then prove no other message. */
  readonly record: RecordPlace | null;
  /** What the box showed of it: the text, its end, or a paste marker. '' if the box was empty by its green. */
  readonly shown: string | null;
  /** Null once no more evidence of it is expected. */
  readonly awaited: AwaitedEvidence | null;
  /** In memory only: what this process's last looks showed of it. */
  readonly recent?: RecentLooks | undefined;
}

/** What any process needs in order to recognise the evidence for a paste. */
export interface AwaitedEvidence {
  readonly pastedTick: Tick;
  readonly baselines: Baseline[];
  /** The pane's size at the paste. */
  readonly size: string;
  /** Counts a press from the moment it is recorded, since the sender may die before it can say more. */
  readonly presses: number;
  readonly busyAtPress: boolean;
  /** It has left the box, or never showed there. The same text or a paste marker there now is a person's. */
  readonly leftBox: boolean;
  /** Where each of the agent's transcripts ended, by path: at the paste, and then at the first press. */
  readonly transcripts: Record<string, number>;
  /** An equal message was proven by its record, and its echo may still come. So no echo can prove this one. */
  readonly needsRecord: boolean;
  /** This pane drew it as submitted. That counts for a record which another pane's agent could have written. */
  readonly hasEchoed?: boolean | undefined;
  /** When a hook last refused it. The agent may then have put it back in the box. */
  readonly refusedTick?: Tick | undefined;
  /** It is a person's draft, and a paste marker or a full box hid part of it. */
  readonly partlyHidden?: boolean | undefined;
}

export interface RecentLooks extends Pick<AwaitedEvidence, 'hasEchoed'> {
  readonly shown?: string | undefined;
  readonly leftBox?: boolean | undefined;
  readonly watch?: ContinuousWatch | undefined;
  /** Since when every look has shown an echo that is not yet proof. */
  readonly provisionalEchoTick?: Tick | undefined;
  /** Since when a pending message has shown neither in the queue nor as an echo. */
  readonly missingSince?: Tick | undefined;
}

/** Where a typed message shows while the agent has not taken it. */
export type Location = 'box' | 'queue' | 'nowhere';

/** The conversation as it stood at one moment. Nothing on it can be a later message's echo. */
export interface Baseline {
  tick: Tick;
  rows: HistoryRow[];
}

/** One process has looked at the pane with no gap and no resize, ever since it saw the message waiting there. */
export interface ContinuousWatch {
  size: string;
  lookedAt: Tick;
  seenAt: Tick;
  seenIn: Exclude<Location, 'nowhere'>;
  /** Two screens on which the message was still waiting, the older first. */
  baselines: [Baseline, Baseline];
}

/** The paste with what this process has seen of it and has yet to store. */
export function withRecent(paste: Paste): Paste {
  const { shown, awaited, recent } = paste;
  if (!awaited || !recent) return paste;
  const isNews = (recent.leftBox && !awaited.leftBox) || (recent.hasEchoed && !awaited.hasEchoed);
  const seen = {
    leftBox: awaited.leftBox || Boolean(recent.leftBox),
    hasEchoed: awaited.hasEchoed || recent.hasEchoed,
  };
  return {
    ...paste,
    shown: shown ?? recent.shown ?? null,
    awaited: isNews ? { ...awaited, ...seen } : awaited,
  };
}

/** A pane may show a password or a key. So of all its rows, only those that are part of `text` are stored as they are. */
export function redacted({ tick, rows }: Baseline, text: string): Baseline {
  const whole = withoutWhitespace(text);
  const redact = (row: HistoryRow): HistoryRow => {
    const compact = withoutWhitespace(row.text);
    const isOurs = whole.includes(withoutEllipsis(compact)) || LINE_COUNT_ROW.test(compact);
    return isOurs ? row : { text: rowKey(compact), opens: row.opens };
  };
  return { tick, rows: rows.map(redact) };
}

export function baselineOf({ tick, reading }: Pick<Screen, 'tick' | 'reading'>): Baseline {
  return { tick, rows: reading.history };
}

export function startWatch(screen: Screen, seenIn: ContinuousWatch['seenIn'] = 'box'): ContinuousWatch {
  const baseline = baselineOf(screen);
  return {
    size: screen.size,
    lookedAt: screen.tick,
    seenAt: screen.tick,
    seenIn,
    baselines: [baseline, baseline],
  };
}

/** The watch, unless a gap or a resize lies between its last look and this screen. */
export function unbroken(
  watch: ContinuousWatch | undefined,
  { tick, size }: Screen,
): ContinuousWatch | undefined {
  return watch?.size === size && tick - watch.lookedAt <= GAP_MS && tick - watch.seenAt <= UNSEEN_MS
    ? watch
    : undefined;
}

/** The watch after one more look. Seeing the message in the box or the queue starts one. */
export function extendWatch(
  watch: ContinuousWatch | undefined,
  location: Location,
  screen: Screen,
): ContinuousWatch | undefined {
  const kept = unbroken(watch, screen);
  if (location === 'nowhere') return kept && { ...kept, lookedAt: screen.tick };
  const started = startWatch(screen, location);
  if (!kept) return started;
  const [, newer] = kept.baselines;
  return {
    ...started,
    baselines: screen.tick - newer.tick >= LAG_MS ? [newer, baselineOf(screen)] : kept.baselines,
  };
}
