import { needsRecovery, type Receipt, waitsAsPlanned } from '../../delivery/receipt.ts';
import { operatorName } from '../../fleet/caller.ts';
import { oneLine, stripControls } from '../../system/text.ts';
import { formatAge } from '../../system/time.ts';
import type { Outcome } from '../../turns/turn.ts';
import { outcomeLabel, outcomeNote, type WorkStanding } from '../../turns/wording.ts';
import { DOT, type Line, type Tone } from '../text/line.ts';
import { wrapLine } from '../text/wrap.ts';

export const OPERATOR: string = operatorName();

/** None is green, which is the colour of delivery alone. */
const OUTCOME_TONES: Record<Outcome, Tone> = {
  working: 'cyan',
  blocked: 'yellow',
  answered: 'plain',
  failed: 'red',
  interrupted: 'yellow',
  unknown: 'dim',
};

export function isMending({ waitsFor }: WorkStanding): boolean {
  return waitsFor === 'usage-limit' || waitsFor === 'recovery';
}

export function outcomeTone(work: WorkStanding): Tone {
  if (work.stall) return 'red';
  return isMending(work) ? 'yellow' : OUTCOME_TONES[work.outcome ?? 'unknown'];
}

/** Follows a status, as in "delivered · answered" or "4 of 4 delivered · 1 failed". */
export function outcomePhrases(work: WorkStanding, count = 0): Line {
  if (!work.outcome) return [];
  const label = work.waitsFor === 'recovery' && !work.stall ? 'recovering' : outcomeLabel(work);
  return [DOT, { text: `${count ? `${count} ` : ''}${label}`, tone: outcomeTone(work) }];
}

/** The reason for its status and, for `inbox` and `unconfirmed`, whether the courier will deliver it. */
export function reasonOf(receipt: Receipt): string {
  const detail = oneLine((receipt.outcome === 'failed' && outcomeNote(receipt)) || receipt.detail);
  if (!needsRecovery(receipt) || receipt.reason === 'held' || (waitsAsPlanned(receipt) && receipt.courier))
    return detail;
  return `${detail} · ${receipt.courier ? 'the' : 'no'} courier will deliver it`;
}

/** How long it took to be delivered, or has waited. */
export function timeOf({ status, createdAt, updatedAt, evidence }: Receipt, now: number): string {
  if (status === 'cancelled') return '';
  if (status !== 'delivered') return formatAge(now - createdAt);
  return formatAge((evidence?.at ?? updatedAt) - createdAt, { tenths: true });
}

export function wrapCommand({ readCommand }: Receipt, width: number): string[] {
  return wrapLine(stripControls(readCommand), width);
}
