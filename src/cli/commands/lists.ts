import cliTruncate from 'cli-truncate';
import { type Api, withApi } from '../../api/api.ts';
import { isOpen, type Status } from '../../delivery/progress.ts';
import { type Receipt, waitsAsPlanned } from '../../delivery/receipt.ts';
import { STATUS_STYLES } from '../../delivery/status-style.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import { formatAge, formatClock } from '../../system/time.ts';
import { OUTCOMES, type Outcome } from '../../turns/turn.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { type Colour, paint, print, printJson, printNote, table } from '../output.ts';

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

interface LogOptions extends GlobalOptions {
  to?: string;
  from?: string;
  status?: Status;
  since?: number;
  grep?: string;
  limit?: number;
  key?: string[];
}

export function inboxCommand(name: string | undefined, options: GlobalOptions): Promise<void> {
  const whenEmpty = `Nothing is undelivered${name === undefined ? '' : ` to ${name}`}.`;
  return withApi(apiOptions(options), async (api) =>
    printList(api, await api.inbox(name), options, whenEmpty),
  );
}

export function logCommand(options: LogOptions): Promise<void> {
  const { to, from, status, since, grep, limit, key: keys } = options;
  return withApi(apiOptions(options), async (api) => {
    const receipts = await api.log({ to, from, status, limit, keys, since, grep });
    printList(api, receipts, options, 'No messages match.');
    if (!options.json && receipts.length > 0) print('', totals(receipts));
  });
}

function printList(api: Api, receipts: Receipt[], { json }: GlobalOptions, whenEmpty: string): void {
  if (json) printJson(receipts);
  else if (receipts.length === 0) printNote(whenEmpty);
  else
    print(
      table(receipts.map(row)).flatMap((line, index) => [
        line,
        ...footnotes(api, receipts[index] as Receipt),
      ]),
    );
}

function row({ id, from, to, status, outcome, preview, createdAt }: Receipt): string[] {
  const { glyph, colour } = STATUS_STYLES[status];
  const when = `${formatClock(createdAt)} (${formatAge(Date.now() - createdAt)} ago)`;
  return [
    `${paint(colour, glyph)} ${id}`,
    paint('dim', when),
    `${from} → ${to}`,
    paint(colour, status) + (outcome ? ` · ${paint(OUTCOME_COLOURS[outcome], outcome)}` : ''),
    cliTruncate(preview, PREVIEW_WIDTH),
  ];
}

function footnotes(api: Api, receipt: Receipt): string[] {
  const { outcome, outcomeDetail } = receipt;
  return [
    ...deliveryNote(api, receipt),
    ...(outcomeDetail ? [`    ${outcome}: ${oneLine(outcomeDetail)}`] : []),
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
  const failed = count(({ outcome }) => outcome === 'failed');
  const planned = count(waitsAsPlanned);
  const hasArrived = ({ status, outcome }: Receipt): boolean =>
    status === 'delivered' && outcome !== 'failed';
  const isLate = ({ late, at, after }: Receipt): boolean => late && at === null && after.length === 0;
  const some = (number: number, words: string): string[] => (number > 0 ? [`${number} ${words}`] : []);
  const turns = OUTCOMES.filter((each) => each !== 'failed').flatMap((each) =>
    some(
      count(({ outcome }) => outcome === each),
      each,
    ),
  );
  const deliveries = [
    ...some(failed, 'failed after arriving'),
    `${count((each) => hasArrived(each) && !isLate(each))} arrived`,
    `${count((each) => hasArrived(each) && isLate(each))} arrived late`,
    `${count(({ status }) => isOpen(status)) - planned} did not`,
    ...some(planned, 'planned'),
    ...some(cancelled, 'withdrawn'),
  ].join(' · ');
  return turns.length > 0 ? `${deliveries} (turns: ${turns.join(', ')})` : deliveries;
}
