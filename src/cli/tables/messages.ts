import type { Api } from '../../api/api.ts';
import { isOpen } from '../../delivery/progress.ts';
import { type Receipt, waitsAsPlanned } from '../../delivery/receipt.ts';
import { STATUS_STYLES } from '../../delivery/wording.ts';
import { oneLine } from '../../system/text.ts';
import { formatAge, formatClock } from '../../system/time.ts';
import { OUTCOMES, type Outcome } from '../../turns/turn.ts';
import { outcomeNote } from '../../turns/wording.ts';
import { type Colour, paint, print, table, truncate } from '../output.ts';

const PREVIEW_WIDTH = 50;

/** None is green, which is kept for a watched delivery. */
const OUTCOME_COLOURS: Record<Outcome, Colour> = {
  working: 'cyan',
  blocked: 'red',
  answered: 'plain',
  failed: 'red',
  interrupted: 'yellow',
  unknown: 'yellow',
};

export function printMessages(api: Api, receipts: Receipt[]): void {
  const lines = table(receipts.map(row));
  print(receipts.flatMap((receipt, index) => [lines[index] ?? '', ...footnotes(api, receipt)]));
}

export function printLog(api: Api, receipts: Receipt[]): void {
  printMessages(api, receipts);
  print('', totals(receipts));
}

function row({ id, from, to, status, outcome, preview, createdAt }: Receipt): string[] {
  const { glyph, colour } = STATUS_STYLES[status];
  const when = `${formatClock(createdAt)} (${formatAge(Date.now() - createdAt)} ago)`;
  return [
    `${paint(colour, glyph)} ${id}`,
    paint('dim', when),
    `${from} → ${to}`,
    paint(colour, status) + (outcome ? ` · ${paint(OUTCOME_COLOURS[outcome], outcome)}` : ''),
    truncate(preview, PREVIEW_WIDTH),
  ];
}

function footnotes(api: Api, receipt: Receipt): string[] {
  const note = receipt.outcome && outcomeNote(receipt);
  return [
    ...deliveryNote(api, receipt),
    ...(note ? [`    ${receipt.stall ? 'stalled' : receipt.outcome}: ${oneLine(note)}`] : []),
  ];
}

function deliveryNote(
  api: Api,
  { id, status, detail, readCommand, courier, late, at, after, createdAt, updatedAt }: Receipt,
): string[] {
  if (isOpen(status)) return [`    ${detail}${courier ? ' · the courier has it' : ''} · ${readCommand}`];
  if (!late) return [];
  if (at !== null || after.length > 0) {
    const plan = [at !== null && `for ${formatClock(at)}`, after.length > 0 && `after ${after.join(', ')}`];
    return [`    planned ${plan.filter(Boolean).join(', ')}; arrived at ${formatClock(updatedAt)}`];
  }
  const holdUp = api
    .inspect(id)
    .timeline.find(({ kind }) => ['inbox', 'pending', 'unconfirmed', 'adopted'].includes(kind));
  return [
    `    arrived ${formatAge(updatedAt - createdAt)} late, at ${formatClock(updatedAt)}; at first ${holdUp?.detail ?? 'it was held up'}`,
  ];
}

function totals(receipts: Receipt[]): string {
  const count = (test: (receipt: Receipt) => boolean): number => receipts.filter(test).length;
  const cancelled = count(({ status }) => status === 'cancelled');
  const planned = count(waitsAsPlanned);
  const hasArrived = ({ status, outcome }: Receipt): boolean =>
    status === 'delivered' && outcome !== 'failed';
  const isLate = ({ late, at, after }: Receipt): boolean => late && at === null && after.length === 0;
  const some = (number: number, words: string): string[] => (number > 0 ? [`${number} ${words}`] : []);
  const withOutcome = (wanted: Outcome): number => count(({ outcome }) => outcome === wanted);
  const turns = OUTCOMES.filter((each) => each !== 'failed').flatMap((each) => some(withOutcome(each), each));
  const deliveries = [
    ...some(withOutcome('failed'), 'failed after arriving'),
    `${count((each) => hasArrived(each) && !isLate(each))} arrived`,
    `${count((each) => hasArrived(each) && isLate(each))} arrived late`,
    `${count(({ status }) => isOpen(status)) - planned} did not`,
    ...some(planned, 'planned'),
    ...some(cancelled, 'withdrawn'),
  ].join(' · ');
  return turns.length > 0 ? `${deliveries} (turns: ${turns.join(', ')})` : deliveries;
}
