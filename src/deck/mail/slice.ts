import { isOpen } from '../../delivery/progress.ts';
import { needsRecovery, type Receipt, waitsAsPlanned } from '../../delivery/receipt.ts';
import type { TimelineEvent } from '../../ledger/log.ts';
import type { PlanStep, PlanTree } from '../../plans/progress.ts';
import { groupBy } from '../../system/collections.ts';
import type { Passage } from '../markdown/passages.ts';
import { plainPreview } from '../markdown/render.ts';
import type { ConfirmState } from '../shared/confirm.ts';
import type { PromptState } from '../shared/prompt.ts';
import { memoise, panelOf, type SharedState } from '../shared/slice.ts';
import type { PagePosition } from '../text/pager.ts';
import { wrapAtMost } from '../text/wrap.ts';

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

const BRIEF_WIDTH = 24;

const byId = memoise((receipts: Receipt[]) => new Map(receipts.map((receipt) => [receipt.id, receipt])));

/** The lists show no ids, so "after the answer to k3f9x2" names that message by its step or its brief. */
export function withBriefs(detail: string, receipts: Receipt[]): string {
  return detail.replace(/\b\w{6}\b/g, (word) => {
    const other = byId(receipts).get(word);
    return other ? `"${other.step ?? wrapAtMost(1, other.preview, BRIEF_WIDTH).join('')}"` : word;
  });
}

const withPlainAnswer = memoise(
  (receipt: Receipt): Receipt =>
    receipt.answerPreview ? { ...receipt, answerPreview: plainPreview(receipt.answerPreview) } : receipt,
);

const inDecksWords = memoise((receipts: Receipt[]) =>
  receipts.map((each) =>
    isWaiting(each) ? { ...each, detail: withBriefs(each.detail, receipts) } : withPlainAnswer(each),
  ),
);

export function receiptsOf({ overview }: SharedState): Receipt[] {
  return overview ? inDecksWords(overview.receipts) : [];
}

/** A message in flight is not counted, or every send would flash as a problem. */
export function isWaiting({ status }: Receipt): boolean {
  return isOpen(status) && status !== 'sending';
}

/** It waits for its time, for an answer, or for the work before it to be mended. */
export function isPlanned({ reason }: Receipt): boolean {
  return reason === 'scheduled' || reason === 'after' || reason === 'held';
}

/** It should have arrived by now. The later steps of a healthy plan are no problem. */
export function isUndelivered(receipt: Receipt): boolean {
  return isWaiting(receipt) && !(receipt.courier && waitsAsPlanned(receipt));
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

export function listInUse(state: SharedState): MailList {
  return panelOf(state) === 'inbox' ? 'inbox' : 'receipts';
}

/** In both lists the selected receipt stays when it is delivered: the operator sees how their retry ended. */
export function listedEntries(state: MailState): Entry[] {
  const { selectedEntry, unfolded } = state;
  const [focus, receipts] = [panelOf(state), receiptsOf(state)];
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
  const isSelected = ({ id }: Receipt): boolean => id === state.selectedEntry;
  return (
    receiptsOf(state).find(isSelected) ?? (state.focus === 'plans' ? planSteps(state) : []).find(isSelected)
  );
}
