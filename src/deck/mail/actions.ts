import type { Api } from '../../api/api.ts';
import { isOpen } from '../../delivery/progress.ts';
import { needsRecovery, type Receipt } from '../../delivery/receipt.ts';
import { stripControls } from '../../system/text.ts';
import { step } from '../geometry.ts';
import { type Passage, passagesOf } from '../markdown/passages.ts';
import { confirm } from '../shared/confirm.ts';
import { attempt, type Deck, notify, orNotify, roomIn } from '../shared/slice.ts';
import { blocksOf, scroll, TOP } from '../text/pager.ts';
import { messagePages } from './detail.ts';
import { selectMailList } from './list.ts';
import { heightOf } from './row.ts';
import {
  currentReceipt,
  entriesOf,
  isWaiting,
  listedEntries,
  listInUse,
  type MailState,
  type OpenMessage,
  receiptsOf,
  selectedBroadcast,
} from './slice.ts';

type MailDeck = Deck<MailState>;

function select({ set }: MailDeck, focus: OpenMessage['from'], selectedEntry: string | undefined): void {
  set({ focus, selectedEntry, opened: undefined });
}

/** It starts at the cause of the oldest alarm, or else at the newest receipt. */
export function browseReceipts(deck: MailDeck, first?: Receipt): void {
  const receipts = receiptsOf(deck.get());
  const cause = deck
    .get()
    .causes.find(({ id, isMending }) => !isMending && receipts.some((each) => each.id === id));
  const id = (first ?? cause ?? entriesOf(receipts).at(-1))?.id;
  if (id) select(deck, 'receipts', id);
}

export function openInbox(deck: MailDeck): void {
  select(deck, 'inbox', receiptsOf(deck.get()).find(isWaiting)?.id);
}

export function moveInList(deck: MailDeck, by: number): void {
  const state = deck.get();
  const entry = step(listedEntries(state), ({ id }) => id === state.selectedEntry, by);
  if (entry) select(deck, listInUse(state), entry.id);
}

/** A click on the selected entry opens it. */
export function clickEntry(deck: MailDeck, y: number): void {
  const { rows, selected } = selectMailList(deck.get());
  const id = rows.flatMap((row) => Array<string>(heightOf(row)).fill(row.id))[y];
  if (!id) return;
  if (id === selected) openEntry(deck);
  else select(deck, listInUse(deck.get()), id);
}

function inspect(deck: MailDeck, id: string): ReturnType<Api['inspect']> | undefined {
  return orNotify(deck, `${id} cannot be read`, () => deck.api.inspect(id));
}

function answerBlocks(answer: string | undefined): Passage[] {
  return answer ? passagesOf(stripControls(answer).trimEnd()) : [];
}

export function openEntry(deck: MailDeck): void {
  const state = deck.get();
  const broadcast = selectedBroadcast(state);
  if (broadcast) deck.set({ unfolded: state.unfolded === broadcast.id ? undefined : broadcast.id });
  const receipt = currentReceipt(state);
  const message = receipt && inspect(deck, receipt.id);
  if (!message) return;
  const texts = { blocks: blocksOf(stripControls(message.text)), answer: answerBlocks(message.answer) };
  const from = state.focus === 'plans' ? state.focus : listInUse(state);
  const opened = { receipt, timeline: message.timeline, ...texts, top: TOP, from };
  deck.set({ focus: 'detail', opened });
}

export function closeMessage(deck: MailDeck): void {
  select(deck, deck.get().opened?.from ?? 'receipts', deck.get().selectedEntry);
}

export function scrollMessage({ get, set }: MailDeck, by: number): void {
  const { opened } = get();
  if (!opened) return;
  const top = scroll(messagePages(opened, get()), opened.top, by, roomIn(get(), 'detail').height);
  set({ opened: { ...opened, top } });
}

/** A timeline can gain events while its receipt stays the same, so an undelivered one is read at each tick. */
export function followOpenMessage(deck: MailDeck, before: MailState): void {
  const { opened, focus, overview, now } = deck.get();
  if (!opened || focus !== 'detail') return;
  const receipt = receiptsOf(deck.get()).find(({ id }) => id === opened.receipt.id) ?? opened.receipt;
  const changed = overview !== before.overview && receipt !== opened.receipt;
  if (!changed && !(isOpen(receipt.status) && now !== before.now)) return;
  const message = inspect(deck, receipt.id);
  const isKnown = opened.answer.length > 0 && receipt.outcomeAt === opened.receipt.outcomeAt;
  const answer = isKnown ? opened.answer : answerBlocks(message?.answer);
  // An edit changes the text of a message that waits.
  const blocks = changed && message ? blocksOf(stripControls(message.text)) : opened.blocks;
  deck.set({ opened: { ...opened, receipt, timeline: (message ?? opened).timeline, answer, blocks } });
}

export function canRetry(receipt: Receipt): boolean {
  return needsRecovery(receipt) || receipt.status === 'cancelled';
}

async function retry(deck: MailDeck, id: string): Promise<void> {
  const { retrying = [] } = deck.get();
  if (retrying.includes(id)) return;
  deck.set({ retrying: [...retrying, id] });
  await attempt(deck, 'The retry failed', async () => {
    const receipt = await deck.api.retry(id);
    // Its row may look just as it did, as if the key had been lost.
    if (canRetry(receipt)) notify(deck, `Still not delivered: ${receipt.detail}.`);
    return null;
  });
  deck.set({ retrying: deck.get().retrying?.filter((other) => other !== id) });
}

export function retryOrAsk(deck: MailDeck, { id, to, status, typed, preview }: Receipt): unknown {
  // An `unconfirmed` message that was then cancelled may still have arrived.
  const mayHaveArrived = status === 'unconfirmed' || (status === 'cancelled' && typed);
  if (!mayHaveArrived) return retry(deck, id);
  confirm(deck, {
    title: `Retry this message to ${to}?`,
    warning: `It may have arrived, and then ${to} would get a second copy.`,
    text: preview,
    yes: () => retry(deck, id),
  });
}

export function copyReadCommand(deck: MailDeck, { id, readCommand }: Receipt): Promise<void> {
  return attempt(deck, 'Not copied', async () => {
    await deck.controls.copy(readCommand);
    return `Copied the command that reads ${id}.`;
  });
}
