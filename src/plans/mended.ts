import type { Message, Purpose } from '../delivery/message.ts';
import { evidenceOf } from '../delivery/progress.ts';
import type { TimelineEvent } from '../ledger/log.ts';
import { formatAge } from '../system/time.ts';

/** Each follows "finished after". A compact command is only the first half of the mending of `context`. */
const FAULT_WORDS: Record<Purpose, string | null> = {
  'usage-limit': 'a usage limit',
  transient: 'a passing error',
  auth: 'a refused login',
  context: 'a full context',
  cut: 'a cut reply',
  empty: 'an empty reply',
  exited: 'a restart',
  check: 'a failed check',
  question: 'a question',
  other: 'a failure',
  stall: 'a stall',
  resume: 'a resume',
  compact: null,
};
/** Less is not worth a word in the morning. */
const LEAST_LATE_MS = 60_000;

/** "finished after a usage limit, 2h late": late by the time from its first fault until it last went on. */
export function mendingOf(
  { progress }: Message,
  followUps: Message[],
  timeline: TimelineEvent[],
): string | null {
  if (progress.status !== 'delivered' || progress.outcome !== 'answered') return null;
  // An agent that waits out its limit needs no follow-up, so only the timeline tells of it.
  const limits = timeline.flatMap(({ kind, at }, index) =>
    kind === 'usage-limit' ? { purpose: kind as Purpose, from: at, to: timeline[index + 1]?.at ?? at } : [],
  );
  const mendings = followUps.flatMap(({ options: { purpose = 'resume' }, createdAt, progress: its }) => {
    const to = evidenceOf(its)?.at;
    return to === undefined ? [] : { purpose, from: progress.work?.turn.outcomeAt ?? createdAt, to };
  });
  const faults = [...limits, ...mendings];
  const words = [...new Set(faults.flatMap(({ purpose }) => FAULT_WORDS[purpose] ?? []))];
  if (words.length === 0) return null;
  const lostMs = Math.max(...faults.map(({ to }) => to)) - Math.min(...faults.map(({ from }) => from));
  return `finished after ${words.join(' and ')}${lostMs >= LEAST_LATE_MS ? `, ${formatAge(lostMs)} late` : ''}`;
}
