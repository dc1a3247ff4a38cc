import type { Desk } from '../../delivery/desk.ts';
import { step } from './selection.ts';
import type { Slice } from './state.ts';

export interface MailSlice {
  /** The id of the receipt under the cursor, while the receipts have the focus. */
  selectedReceipt: string | null;
  browseReceipts(): void;
  openInbox(): void;
  moveReceiptSelection(by: number): void;
  /** `y` is the row inside the receipts or the inbox. */
  clickReceipt(y: number): void;
  scrollMail(by: number): void;
}

export function mailSlice(_desk: Desk): Slice<MailSlice> {
  return (set, get) => ({
    selectedReceipt: null,

    browseReceipts() {
      const newest = get().overview?.receipts.at(-1);
      if (newest) set({ focus: 'receipts', selectedReceipt: newest.id });
    },

    openInbox: () => set({ focus: 'inbox' }),

    moveReceiptSelection(by) {
      const { overview, selectedReceipt } = get();
      const receipt = step(overview?.receipts ?? [], ({ id }) => id === selectedReceipt, by);
      if (receipt) set({ selectedReceipt: receipt.id });
    },

    clickReceipt: () => get().browseReceipts(),
    scrollMail: (by) => get().moveReceiptSelection(by),
  });
}
