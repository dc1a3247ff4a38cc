import type { Api } from '../../api/api.ts';
import { isOpen } from '../../delivery/progress.ts';
import { needsRecovery, type Receipt } from '../../delivery/receipt.ts';
import type { TimelineEvent } from '../../ledger/messages.ts';
import { stripControls } from '../../system/ansi/plain.ts';
import { messageOf } from '../../system/errors.ts';
import { isWaiting } from '../select/counts.ts';
import { pagesOf } from '../select/detail.ts';
import { currentReceipt, entriesOf, listedEntries, selectedBroadcast } from '../select/entries.ts';
import { selectInbox } from '../select/inbox.ts';
import { roomIn } from '../select/layout.ts';
import { entryAt } from '../select/mail-list.ts';
import { selectReceipts } from '../select/receipts.ts';
import { blocksOf, type PagePosition, scroll, TOP } from '../text/pager.ts';
import { step } from './selection.ts';
import type { DeckState, Slice } from './state.ts';

type List = 'receipts' | 'inbox';

/** The message that fills the deck. */
export interface Opened {
  receipt: Receipt;
  timeline: TimelineEvent[];
  blocks: string[];
  /** The blocks of its answer. None until it has one. */
  answer: string[];
  top: PagePosition;
  from: List;
}

export interface MailSlice {
  /**
   * The id of the entry under the cursor. If that entry goes, none is selected, so `x` cannot cancel its
   * neighbour.
   */
  selectedReceipt: string | null;
  /** The id of the broadcast that lists its delivered members too. */
  unfolded: string | null;
  opened: Opened | null;
  /** The id of the receipt whose retry waits for a yes. */
  retryAsked: string | null;
  browseReceipts(): void;
  openInbox(): void;
  /** `y` is the row inside the receipts or the inbox. A click on the selected entry opens it. */
  clickReceipt(y: number): void;
  /** Moves the cursor of a list, or the window on an opened message. */
  scrollMail(by: number): void;
  openEntry(): void;
  closeReceipt(): void;
  /** Asks first where the message may have arrived already. */
  retryReceipt(): Promise<void>;
  answerRetry(yes: boolean): Promise<void>;
  cancelReceipt(): Promise<void>;
  copyReadCommand(copy: (text: string) => Promise<void>): Promise<void>;
}

export function canRetry(receipt: Receipt): boolean {
  return needsRecovery(receipt) || receipt.status === 'cancelled';
}

/** An `unconfirmed` message that was then cancelled may still have arrived. */
function mayHaveArrived({ status, typed }: Receipt): boolean {
  return status === 'unconfirmed' || (status === 'cancelled' && typed);
}

function answerBlocks(answer: string | undefined): string[] {
  return answer ? blocksOf(stripControls(answer).trimEnd()) : [];
}

function listInUse({ focus }: DeckState): List {
  return focus === 'inbox' ? 'inbox' : 'receipts';
}

export function mailSlice(api: Pick<Api, 'inspect' | 'retry' | 'cancel'>): Slice<MailSlice> {
  return (set, get, store) => {
    const retrying = new Set<string>();

    function select(focus: List, selectedReceipt: string | null): void {
      set({ focus, selectedReceipt, opened: null, retryAsked: null });
    }

    function inspect(id: string): ReturnType<Api['inspect']> | undefined {
      try {
        return api.inspect(id);
      } catch (error) {
        get().notify(`${id} cannot be read: ${messageOf(error)}`);
      }
    }

    async function retry(id: string): Promise<void> {
      if (retrying.has(id)) return;
      retrying.add(id);
      await get().attempt('The retry failed', async () => {
        const receipt = await api.retry(id);
        // Its row may look just as it did, as if the key had been lost.
        if (canRetry(receipt)) get().notify(`Still not delivered: ${receipt.detail}.`);
        return null;
      });
      retrying.delete(id);
    }

    /**
     * A timeline can gain events while the receipt stays the same, so an undelivered one is read again at
     * each tick.
     */
    function followOpened({ opened, focus, overview, now }: DeckState, before: DeckState): void {
      if (!opened || focus !== 'detail') return;
      const receipt = overview?.receipts.find(({ id }) => id === opened.receipt.id) ?? opened.receipt;
      const changed = overview !== before.overview && receipt !== opened.receipt;
      if (!changed && !(isOpen(receipt.status) && now !== before.now)) return;
      const message = inspect(receipt.id);
      const answer = opened.answer.length > 0 ? opened.answer : answerBlocks(message?.answer);
      set({ opened: { ...opened, receipt, timeline: (message ?? opened).timeline, answer } });
    }
    store.subscribe(followOpened);

    return {
      selectedReceipt: null,
      unfolded: null,
      opened: null,
      retryAsked: null,

      browseReceipts() {
        const newest = entriesOf(get().overview?.receipts ?? []).at(-1);
        if (newest) select('receipts', newest.id);
      },

      openInbox: () => select('inbox', get().overview?.receipts.find(isWaiting)?.id ?? null),

      clickReceipt(y) {
        const state = get();
        const list = listInUse(state);
        const view = (list === 'inbox' ? selectInbox : selectReceipts)(state, roomIn(state, list));
        const id = entryAt(view, y);
        if (id === view.selected) state.openEntry();
        else if (id) select(list, id);
      },

      scrollMail(by) {
        const state = get();
        const { focus, opened, selectedReceipt, now } = state;
        if (focus === 'detail' && opened) {
          const room = roomIn(state, 'detail');
          set({
            opened: { ...opened, top: scroll(pagesOf(opened, room, now), opened.top, by, room.height) },
          });
        } else if (focus === 'inbox' || focus === 'receipts') {
          const entry = step(listedEntries(state), ({ id }) => id === selectedReceipt, by);
          if (entry) select(focus, entry.id);
        } else state.browseReceipts();
      },

      openEntry() {
        const broadcast = selectedBroadcast(get());
        if (broadcast) set({ unfolded: get().unfolded === broadcast.id ? null : broadcast.id });
        const receipt = currentReceipt(get());
        const message = receipt && inspect(receipt.id);
        if (!message) return;
        const blocks = blocksOf(stripControls(message.text));
        const answer = answerBlocks(message.answer);
        const opened = {
          receipt,
          timeline: message.timeline,
          blocks,
          answer,
          top: TOP,
          from: listInUse(get()),
        };
        set({ focus: 'detail', opened, retryAsked: null });
      },

      closeReceipt: () => select(get().opened?.from ?? 'receipts', get().selectedReceipt),

      async retryReceipt() {
        const receipt = currentReceipt(get());
        if (!receipt || !canRetry(receipt)) return;
        if (!mayHaveArrived(receipt)) return retry(receipt.id);
        set({ retryAsked: receipt.id });
        get().notify(`${receipt.to} may already have this message, and a retry could give it a second copy.`);
      },

      async answerRetry(yes) {
        const { retryAsked } = get();
        set({ retryAsked: null });
        if (yes && retryAsked) await retry(retryAsked);
      },

      async cancelReceipt() {
        const receipt = currentReceipt(get());
        if (!receipt) return;
        await get().attempt('Not cancelled', async () => {
          const { id, status, detail } = await api.cancel(receipt.id);
          return `${status === 'cancelled' ? 'Cancelled' : 'Not yet cancelled'} ${id}: ${detail}.`;
        });
      },

      async copyReadCommand(copy) {
        const receipt = currentReceipt(get());
        if (!receipt) return;
        await get().attempt('Not copied', async () => {
          await copy(receipt.readCommand);
          return `Copied the command that reads ${receipt.id}.`;
        });
      },
    };
  };
}
