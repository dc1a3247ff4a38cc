import cliTruncate from 'cli-truncate';
import { type Api, withApi } from '../../api/api.ts';
import { isOpen, type Status } from '../../message/progress.ts';
import type { Receipt } from '../../message/receipt.ts';
import { STATUS_STYLES } from '../../message/status-style.ts';
import { formatAge, formatClock } from '../../time.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { paint, print, printJson, printNote, table } from '../output.ts';

const PREVIEW_WIDTH = 50;

interface LogOptions extends GlobalOptions {
  to?: string;
  from?: string;
  status?: Status;
  since?: number;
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
  const { to, from, status, since, limit, key: keys } = options;
  return withApi(apiOptions(options), async (api) => {
    const receipts = await api.log({
      to,
      from,
      status,
      limit,
      keys,
      since: since === undefined ? since : Date.now() - since,
    });
    printList(api, receipts, options, 'No messages match.');
    if (!options.json && receipts.length > 0) print('', totals(receipts));
  });
}

function printList(api: Api, receipts: Receipt[], { json }: GlobalOptions, whenEmpty: string): void {
  if (json) printJson(receipts);
  else if (receipts.length === 0) printNote(whenEmpty);
  else
    print(
      table(receipts.map(row)).flatMap((line, index) => [line, ...footnote(api, receipts[index] as Receipt)]),
    );
}

function row({ id, from, to, status, preview, createdAt }: Receipt): string[] {
  const { glyph, colour } = STATUS_STYLES[status];
  const when = `${formatClock(createdAt)} (${formatAge(Date.now() - createdAt)} ago)`;
  return [
    `${paint(colour, glyph)} ${id}`,
    paint('dim', when),
    `${from} → ${to}`,
    paint(colour, status),
    cliTruncate(preview, PREVIEW_WIDTH),
  ];
}

function footnote(
  api: Api,
  { id, status, detail, readCommand, courier, late, createdAt, updatedAt }: Receipt,
): string[] {
  if (isOpen(status)) return [`    ${detail}${courier ? ' · the courier has it' : ''} · ${readCommand}`];
  if (!late) return [];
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
  return [
    `${count(({ status, late }) => status === 'delivered' && !late)} arrived`,
    `${count(({ late }) => late)} arrived late`,
    `${count(({ status }) => isOpen(status))} did not`,
    ...(cancelled > 0 ? [`${cancelled} withdrawn`] : []),
  ].join(' · ');
}
