import type { Message } from './message.ts';
import type { Standing, Work } from './progress.ts';

// A message's outcome is that of its work: its own turn, those of its follow-ups and report-backs, and its check. Where
// there is more than the one turn, the judge's word goes into `Work.turn`, and only src/plans/work.ts sets the outcome.

/** Whether the end of its own turn may not be the end of its work. A host's word on that is simply mirrored. */
export function isSupervised({ options, progress }: Message): boolean {
  const { check, recover, followUps, briefs, reportsOn } = options;
  return !progress.remote && Boolean(check || recover || followUps || briefs || reportsOn);
}

/** What is stored of a delivered message's work. */
export function workOf({ progress }: Message): Work | undefined {
  if (progress.status !== 'delivered') return undefined;
  const { status, evidence, isGreenShown, paste, late, releasedAt, remote, work, ...turn } = progress;
  return work ?? { turn, checks: [] };
}

/** The message as it would stand if its own turn were all of its work. */
export function withOwnTurn(message: Message): Message {
  const { progress } = message;
  if (progress.status !== 'delivered' || !progress.work) return message;
  return { ...message, progress: { ...progress, ...progress.work.turn, work: undefined } };
}

/** How its own turn stands. Undefined until it is delivered. */
export function ownTurnOf(message: Message): Standing | undefined {
  return workOf(message)?.turn;
}

/** Its sender asked for recovery, and nobody has called that off. */
export function mayRecover(message: Message): boolean {
  return Boolean(message.options.recover) && !workOf(message)?.calledOff;
}

/** Its agent has handed the work out, and is free for other mail. */
export function awaitsDelegates({ progress }: Message): boolean {
  return progress.status === 'delivered' && progress.waitsFor === 'delegates';
}

/** While it waits for its check or its recovery, nothing but a follow-up is typed into its agent. */
export function keepsAgent(message: Message): boolean {
  const { progress } = message;
  const wait = progress.status === 'delivered' ? progress.waitsFor : null;
  return wait === 'check' || wait === 'recovery' || (wait === 'usage-limit' && mayRecover(message));
}
