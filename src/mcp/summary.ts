import { type Receipt, waitsAsPlanned } from '../delivery/receipt.ts';
import { outcomeNote } from '../turns/wording.ts';
import type { ToolResult } from './tool.ts';

const isDelivered = ({ status }: Receipt): boolean => status === 'delivered';

/** Bad news first: a model that reads one line must learn what did not arrive, and not to send it again. */
export function summaryOf(receipts: Receipt[], followWith: 'receipt' | 'reply' = 'receipt'): ToolResult {
  const arrived = receipts.filter(isDelivered);
  const missing = receipts.filter((receipt) => !isDelivered(receipt));
  const failed = arrived.filter(({ outcome }) => outcome === 'failed');
  const fine = arrived.filter((receipt) => !failed.includes(receipt));
  const names = (some: Receipt[]): string => some.map(({ to }) => to).join(', ');
  const lines = [
    ...(missing.length > 0 ? [`NOT DELIVERED to ${names(missing)}. Do not send it again.`] : []),
    ...missing.map(
      (receipt) => `${receipt.id}: ${sentence(receipt.detail)} ${adviceFor(receipt, followWith)}`,
    ),
    ...failed.map(
      (receipt) =>
        `Delivered to ${receipt.to}, but its turn FAILED: ${sentence(outcomeNote(receipt) || 'it gave no cause')} Expect no answer, and tell your user.`,
    ),
    ...(fine.length > 0 ? [`Delivered to ${names(fine)}.`] : []),
    ...(receipts.some(({ reportBack }) => reportBack)
      ? ['A report-back will tell you how it goes. Do not wait or poll: end your turn once all is sent.']
      : []),
    ...(receipts.some(({ repeat }) => repeat) ? ['This repeats an earlier send: no copy was made.'] : []),
  ];
  return { summary: lines.join('\n'), delivered: missing.length === 0, receipts: [...missing, ...arrived] };
}

function adviceFor(receipt: Receipt, followWith: string): string {
  const { status, reason, courier } = receipt;
  if (courier && receipt.reportBack) return 'The courier will bring it.';
  if (courier && waitsAsPlanned(receipt))
    return 'It waits as planned, and the courier will bring it. Collect its answer with reply.';
  if (reason === 'held') return 'Tell your user, who can release it.';
  switch (status) {
    case 'cancelled':
      return 'It will not be delivered.';
    case 'unconfirmed':
      return 'It may have arrived: look with peek, and tell your user if you cannot tell.';
    case 'inbox':
      return courier
        ? `It is in the inbox, and the courier will bring it once the agent is idle. Follow it with ${followWith}.`
        : 'It is in the inbox until the agent reads it or a person retries it. Tell your user if it is urgent.';
    default:
      return `It is on its way. Follow it with ${followWith}.`;
  }
}

export function sentence(words: string): string {
  return /[.?!]$/.test(words) ? words : `${words}.`;
}
