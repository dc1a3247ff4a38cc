import { isOpen } from '../../delivery/progress.ts';
import { needsRecovery, type Receipt } from '../../delivery/receipt.ts';
import type { TimelineEvent } from '../../ledger/log.ts';
import type { PlanStep, PlanTree } from '../../plans/progress.ts';
import { groupBy } from '../../system/collections.ts';
import type { Passage } from '../markdown/passages.ts';
import type { ConfirmState } from '../shared/confirm.ts';
import type { PromptState } from '../shared/prompt.ts';
import { memoise, type SharedState } from '../shared/slice.ts';
import type { PagePosition } from '../text/pager.ts';

export type MailList = 'receipts' | 'inbox';

/** The message that fills the deck. */
export interface OpenMessage {
  receipt: Receipt;
  timeline: TimelineEvent[];
  blocks: string[];
  /** None until it has one. */
  answer: Passage[];
  top: PagePosition;
  from: MailList | 'plans';
}

export interface MailState extends ConfirmState, PromptState {
  /** The plans, as they were last on show. */
  trees?: PlanTree[];
  /** The id under the cursor. If that entry goes, none is selected, so `x` cannot cancel its neighbour. */
  selectedEntry?: string;
  /** The id of the broadcast that lists its delivered members too. */
  unfolded?: string;
  opened?: OpenMessage;
  /** The id of the receipt whose retry waits for a yes. */
  retryAsked?: string;
  /** The ids whose retry is under way, so that a held `r` starts only one. */
  retrying?: string[];
}

/** What can be selected in the receipts or the inbox: one message, or one send to several agents. */
export interface Entry {
  id: string;
  /** For a broadcast, the first of its members. */
  receipt: Receipt;
  /** Set for a broadcast. */
  members?: Receipt[];
  /** The broadcast that it is listed under. */
  under?: Entry;
}

export function receiptsOf({ overview }: SharedState): Receipt[] {
  return overview?.receipts ?? [];
}

/** A message in flight is not counted, or every send would flash as a problem. */
export function isWaiting({ status }: Receipt): boolean {
  return isOpen(status) && status !== 'sending';
}

/** The reasons that pass with no help. Held mail goes once the work before it is mended, and that has the alarm. */
const IN_LINE = ['busy', 'behind', 'starting', 'lease-timeout', 'released', 'scheduled', 'after'];

/** It is undelivered, and is not merely waiting its turn. */
export function isStranded(receipt: Receipt): boolean {
  const { status, reason, courier, typed } = receipt;
  const isInLine = reason === 'held' || (courier && IN_LINE.includes(reason ?? ''));
  return needsRecovery(receipt) && !(status === 'inbox' && !typed && isInLine);
}

export function entryOf(receipt: Receipt): Entry {
  return { id: receipt.id, receipt };
}

const sendsOf = memoise((receipts: Receipt[]): Entry[] =>
  [...groupBy(receipts, ({ batch }) => batch)].flatMap(([batch, members]) => {
    const [receipt, second] = members;
    return receipt && second ? { id: `batch ${batch}`, receipt, members } : members.map(entryOf);
  }),
);

/** Each send, oldest first. Under a broadcast come the members that went wrong or wait, and those `wanted`. */
export function entriesOf(receipts: Receipt[], wanted: (member: Entry) => boolean = () => false): Entry[] {
  const isAmiss = ({ status, outcome }: Receipt): boolean =>
    outcome === 'failed' || (status !== 'delivered' && status !== 'sending');
  return sendsOf(receipts).flatMap((send) => {
    const members = (send.members ?? []).map((receipt) => ({ ...entryOf(receipt), under: send }));
    return [send, ...members.filter((member) => isAmiss(member.receipt) || wanted(member))];
  });
}

export function listInUse({ focus }: SharedState): MailList {
  return focus === 'inbox' ? 'inbox' : 'receipts';
}

/** In both lists the selected receipt stays when it is delivered: the operator sees how their retry ended. */
export function listedEntries(state: MailState): Entry[] {
  const { focus, selectedEntry, unfolded } = state;
  const receipts = receiptsOf(state);
  if (focus === 'inbox')
    return receipts.filter((each) => isWaiting(each) || each.id === selectedEntry).map(entryOf);
  return entriesOf(
    receipts,
    ({ id, under }) => focus === 'receipts' && (id === selectedEntry || under?.id === unfolded),
  );
}

export function selectedBroadcast(state: MailState): Entry | undefined {
  return sendsOf(receiptsOf(state)).find(({ id, members }) => members && id === state.selectedEntry);
}

export function planSteps({ trees = [] }: MailState): PlanStep[] {
  return trees.flatMap(({ steps }) => steps);
}

/** The receipt that a key acts on. It is found by id, never by its place in a list. */
export function currentReceipt(state: MailState): Receipt | undefined {
  if (state.focus === 'detail') return state.opened?.receipt;
  const listed: Receipt[] = state.focus === 'plans' ? planSteps(state) : receiptsOf(state);
  return listed.find(({ id }) => id === state.selectedEntry);
}
