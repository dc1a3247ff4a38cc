import cliTruncate from 'cli-truncate';
import type { Core } from '../../delivery/core.ts';
import { refresh } from '../../delivery/follow.ts';
import { type Receipt, receiptOf } from '../../delivery/receipt.ts';
import { isOpen, STATUS_LOOKS } from '../../delivery/status.ts';
import { globMatcher, resolveTargets } from '../../fleet/targets.ts';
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
}

export function inboxCommand(name: string | undefined, options: GlobalOptions): Promise<void> {
  return withCore(options, async (core) => {
    const { messages } = core.ledger;
    await refresh(core, messages.open());
    const open = name === undefined ? messages.open() : await mailFor(core, name);
    printList(core, open, options, `Nothing is undelivered${name === undefined ? '' : ` to ${name}`}.`);
  });
}

export function logCommand(options: LogOptions): Promise<void> {
  const { to, from, status, since, limit } = options;
  return withCore(options, async (core) => {
    const { messages } = core.ledger;
    await refresh(core, messages.open());
    const found = messages.log({
      recipient: to,
      sender: from,
      status,
      limit,
      since: since === undefined ? since : Date.now() - since,
    });
    printList(core, found, options, 'No messages match.');
  });
}

/** Mail outlives its recipient, so names are matched as they were recorded, and then as targets are today. */
async function mailFor(core: Core, target: string): Promise<Message[]> {
  const { messages } = core.ledger;
  const patterns = [target, ...target.split(',')].map((part) => globMatcher(part.trim()));
  const isNamed = ({ recipient }: Message): boolean => patterns.some((matches) => matches(recipient));
  try {
    const keys = resolveTargets(target, (await core.fleet.roll()).agents).map(({ key }) => key);
    return messages.open().filter((message) => isNamed(message) || keys.includes(message.agent));
  } catch (error) {
    const named = messages.open().filter(isNamed);
    // A misspelt name must not pass for an empty inbox.
    if (named.length === 0 && messages.log({ recipient: target, limit: 1 }).length === 0) throw error;
    return named;
  }
}

function printList({ ledger }: Core, messages: Message[], { json }: GlobalOptions, whenEmpty: string): void {
  const receipts = messages.map((message) => receiptOf(ledger.home, message));
  if (json) printJson(...receipts);
  else if (receipts.length === 0) tell(whenEmpty);
  else
    print(
      table(receipts.map(row))
        .flatMap((line, index) => [line, ...footnote(receipts[index] as Receipt)])
        .join('\n'),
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

function footnote({ status, detail, readCommand }: Receipt): string[] {
  return isOpen(status) ? [`    ${detail} · ${readCommand}`] : [];
}
