import cliTruncate from 'cli-truncate';
import type { Core } from '../../delivery/core.ts';
import { addresseesOf, inbox } from '../../delivery/inbox.ts';
import { type Receipt, receiptOf } from '../../delivery/receipt.ts';
import { refresh } from '../../delivery/refresh.ts';
import { isOpen, STATUS_LOOKS } from '../../delivery/status.ts';
import type { Message, Status } from '../../ledger/message.ts';
import { formatAge, formatClock } from '../../time.ts';
import { type GlobalOptions, withCore } from '../context.ts';
import { paint, print, printJson, table, tell } from '../output.ts';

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
  return withCore(options, async (core) => {
    printList(
      core,
      await inbox(core, name),
      options,
      `Nothing is undelivered${name === undefined ? '' : ` to ${name}`}.`,
    );
  });
}

export function logCommand(options: LogOptions): Promise<void> {
  const { to, from, status, since, limit, key: keys } = options;
  return withCore(options, async (core) => {
    const { messages } = core.ledger;
    const keyed = keys && (() => keys.flatMap((key) => messages.withKey(key)));
    await refresh(core, keyed?.().filter(({ evidence }) => !evidence) ?? messages.open());
    const found =
      keyed?.() ??
      messages.log({
        to: to === undefined ? to : await addresseesOf(core, to),
        sender: from,
        status,
        limit,
        since: since === undefined ? since : Date.now() - since,
      });
    printList(core, found, options, 'No messages match.');
    if (!options.json && found.length > 0)
      print('', account(found.map((message) => receiptOf(core, message))));
  });
}

function printList(core: Core, messages: Message[], { json }: GlobalOptions, whenEmpty: string): void {
  const receipts = messages.map((message) => receiptOf(core, message));
  if (json) printJson(receipts);
  else if (receipts.length === 0) tell(whenEmpty);
  else
    print(
      table(receipts.map(row)).flatMap((line, index) => [
        line,
        ...footnote(core, receipts[index] as Receipt),
      ]),
    );
}

function row({ id, from, to, status, preview, createdAt }: Receipt): string[] {
  const { glyph, colour } = STATUS_LOOKS[status];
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
  { ledger }: Core,
  { id, status, detail, readCommand, courier, late, createdAt, updatedAt }: Receipt,
): string[] {
  if (isOpen(status)) return [`    ${detail}${courier ? ' · the courier has it' : ''} · ${readCommand}`];
  if (!late) return [];
  const holdUp = ledger.messages
    .timeline(id)
    .find(({ kind }) => ['inbox', 'pending', 'unconfirmed', 'adopted'].includes(kind));
  return [
    `    arrived ${formatAge(updatedAt - createdAt)} late, at ${formatClock(updatedAt)}; at first ${holdUp?.detail ?? 'it was held up'}`,
  ];
}

function account(receipts: Receipt[]): string {
  const count = (test: (receipt: Receipt) => boolean): number => receipts.filter(test).length;
  const cancelled = count(({ status }) => status === 'cancelled');
  return [
    `${count(({ status, late }) => status === 'delivered' && !late)} arrived`,
    `${count(({ late }) => late)} arrived late`,
    `${count(({ status }) => isOpen(status))} did not`,
    ...(cancelled > 0 ? [`${cancelled} withdrawn`] : []),
  ].join(' · ');
}
