import type { Status } from '../../delivery/progress.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import type { DeckState } from '../store/state.ts';
import { isWaiting } from './counts.ts';
import { memoise } from './memo.ts';

/** One send to several agents. */
export interface Broadcast {
  id: string;
  members: Receipt[];
  /** The broadcast's row shows this member's time, sender and text. */
  first: Receipt;
}

export interface ReceiptEntry {
  id: string;
  receipt: Receipt;
  /** The broadcast that it is listed under. */
  under?: Broadcast;
}

/** A row that can be selected, in the receipts or the inbox. */
export type Entry = ReceiptEntry | Broadcast;

const WORST_FIRST: Status[] = ['unconfirmed', 'inbox', 'pending', 'sending', 'cancelled'];

/** A broadcast has the status of its worst member, so it is delivered only when all are. */
export function statusOf({ members }: Broadcast): Status {
  return WORST_FIRST.find((worst) => members.some(({ status }) => status === worst)) ?? 'delivered';
}

const sendsOf: (receipts: Receipt[]) => Entry[] = memoise((receipts) => {
  const batches = new Map<string, Broadcast>();
  for (const receipt of receipts) {
    const batch = batches.get(receipt.batch) ?? { id: `batch ${receipt.batch}`, members: [], first: receipt };
    batch.members.push(receipt);
    batches.set(receipt.batch, batch);
  }
  return [...batches.values()].map((batch) =>
    batch.members.length > 1 ? batch : { id: batch.first.id, receipt: batch.first },
  );
});

/** Each send, oldest first. Under a broadcast come the members that went wrong or wait, and those `wanted`. */
export function entriesOf(
  receipts: Receipt[],
  wanted: (member: ReceiptEntry) => boolean = () => false,
): Entry[] {
  const isAmiss = ({ status, outcome }: Receipt): boolean =>
    outcome === 'failed' || (status !== 'delivered' && status !== 'sending');
  return sendsOf(receipts).flatMap((send): Entry[] => {
    if ('receipt' in send) return [send];
    const members = send.members.map((receipt) => ({ id: receipt.id, receipt, under: send }));
    return [send, ...members.filter((member) => isAmiss(member.receipt) || wanted(member))];
  });
}

// In both lists the selected receipt stays when it is delivered: the operator sees how their retry ended.

export function receiptEntries({ overview, focus, selectedReceipt, unfolded }: DeckState): Entry[] {
  return entriesOf(
    overview?.receipts ?? [],
    ({ id, under }) => focus === 'receipts' && (id === selectedReceipt || under?.id === unfolded),
  );
}

export function inboxEntries({ overview, selectedReceipt }: DeckState): Entry[] {
  return (overview?.receipts ?? [])
    .filter((receipt) => isWaiting(receipt) || receipt.id === selectedReceipt)
    .map((receipt) => ({ id: receipt.id, receipt }));
}

export function listedEntries(state: DeckState): Entry[] {
  return state.focus === 'inbox' ? inboxEntries(state) : receiptEntries(state);
}

export function selectedBroadcast({ overview, selectedReceipt }: DeckState): Broadcast | undefined {
  const send = sendsOf(overview?.receipts ?? []).find(({ id }) => id === selectedReceipt);
  return send && 'members' in send ? send : undefined;
}

/** The receipt that a key acts on. It is found by id, never by its place in a list. */
export function currentReceipt({ overview, focus, opened, selectedReceipt }: DeckState): Receipt | undefined {
  if (focus === 'detail') return opened?.receipt;
  return overview?.receipts.find(({ id }) => id === selectedReceipt);
}
