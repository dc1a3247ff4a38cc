import type { Message } from '../delivery/message.ts';
import { awaitsCourier, hasExpired } from '../delivery/waiting.ts';
import type { Alarm, AlarmCause } from '../ledger/alarms.ts';
import type { StartedAgents } from '../ledger/started.ts';
import { groupBy } from '../system/collections.ts';
import { formatClock } from '../system/time.ts';
import { isUnderWay } from '../turns/turn.ts';
import {
  type Fault,
  faultOf,
  isMending,
  type Mail,
  PAUSED,
  rootsIn,
  roundsFault,
  strandedFault,
} from './faults.ts';

/** What a person is told of one cause, however many alarms it has raised. Its `id` is the message at the root. */
export interface Notice extends Alarm {
  /** The start of `detail`: what happened, with no advice. */
  summary: string;
  /** The command with which `detail` ends. */
  remedy: string;
  /** The same for as long as the cause stands, and new if it comes again. */
  key: string;
  /** It is shown, and wakes nobody. */
  isMending: boolean;
  alarms: Alarm[];
}

interface Traced {
  alarm: Alarm;
  message: Message;
  root: Message;
}

const MISSED_TIMES: AlarmCause[] = ['due', 'deadline'];
/** No wait makes up for a time that was missed, or for mail that was given up. */
const WAKING: AlarmCause[] = [...MISSED_TIMES, 'expired'];

/** The parts of the ledger that are read. */
interface Records {
  messages: Mail;
  started: StartedAgents;
  pause: { current(): { at: number } | undefined };
}

/** One notice for each cause of these alarms, in their order, and worded as the mail stands now. */
export function noticesOf(
  alarms: Alarm[],
  { messages: mail, started, pause }: Records,
  now: number,
): Notice[] {
  if (alarms.length === 0) return [];
  const rootOf = rootsIn(mail, now);
  const paused = pause.current();
  const outages = new Map(alarms.flatMap(({ id, cause, at }) => (cause === 'stranded' ? [[id, at]] : [])));

  /** A cause that stops the mail of many agents at once. */
  function sharedCause(root: Message): { key: string; fault: Fault } | undefined {
    const hasEnded = root.progress.status === 'delivered' && !isUnderWay(root.progress.outcome);
    const goneAt = hasEnded ? undefined : outages.get(root.id);
    if (goneAt) return { key: `stranded ${root.socket} ${goneAt}`, fault: strandedFault(root) };
    const isHeldUp = paused && !root.progress.remote && awaitsCourier(root, now);
    return isHeldUp ? { key: `paused ${paused.at}`, fault: PAUSED } : undefined;
  }
  const traced = alarms.flatMap((alarm): Traced[] => {
    const message = mail.find(alarm.id);
    return message ? [{ alarm, message, root: rootOf(message) }] : [];
  });
  const groups = groupBy(traced, ({ alarm, root }) => sharedCause(root)?.key ?? keyOf(root, alarm));

  return [...groups].map(([key, group]) => {
    const { alarm, root } = group[0] as Traced;
    const shared = sharedCause(root);
    const { what, advice, remedy } =
      shared?.fault ?? (alarm.cause === 'rounds' ? roundsFault(root) : faultOf(root, now, started));
    const roots = new Set(group.map((each) => each.root.id));
    const { length } = mail
      .open()
      .filter((each) => (shared || each.id !== root.id) && roots.has(rootOf(each).id));
    const waiting = length > 0 && (length === 1 ? '1 step waits' : `${length} steps wait`);
    const missed = group.find((each) => MISSED_TIMES.includes(each.alarm.cause));
    const summary = [what, waiting, missed && missedTime(missed)].filter(Boolean).join('; ');
    return {
      id: root.id,
      cause: alarm.cause,
      to: root.recipient,
      detail: `${summary}. ${advice}: ${remedy}`,
      at: alarm.at,
      summary,
      remedy,
      key,
      isMending: isMending(root) && !shared && !group.some((each) => WAKING.includes(each.alarm.cause)),
      alarms: group.map((each) => each.alarm),
    };
  });
}

function keyOf(root: Message, { cause, at }: Alarm): string {
  const { id, agent, progress, updatedAt } = root;
  if (cause === 'rounds') return `${id} rounds`;
  // Each night on which cron's `run` can do nothing is news.
  if (cause === 'plan-stuck') return `${id} ${cause} ${at}`;
  // Mail that was late at midnight, and is given up a day later, is news again.
  if (progress.status !== 'delivered') return `${id} ${updatedAt} ${hasExpired(root, at)}`;
  // Messages that share a turn share its fault. Work that is only slow has none, so a missed time is news.
  if (progress.stall) return `${agent} stalled ${progress.progressAt}`;
  const isLate = progress.outcome === 'working' && cause === 'due';
  return `${agent} ${isLate ? 'late' : progress.outcome} ${progress.outcomeAt}`;
}

function missedTime({ alarm, message: { options } }: Traced): string {
  const time = alarm.cause === 'due' ? options.due : options.deadline;
  return `the ${formatClock(time ?? alarm.at)} ${alarm.cause === 'due' ? 'due time' : 'deadline'} was missed`;
}
