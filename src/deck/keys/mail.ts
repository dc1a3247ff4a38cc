import { isOpen } from '../../delivery/progress.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import { currentReceipt, selectedBroadcast } from '../select/entries.ts';
import { canRetry } from '../store/mail.ts';
import type { DeckState } from '../store/state.ts';
import { type Binding, back, movement } from './binding.ts';

const asking = ({ retryAsked }: DeckState): boolean => retryAsked !== null;
const move = (state: DeckState, by: number): void => state.scrollMail(by);

function onReceipt(suits: (receipt: Receipt) => boolean = () => true): (state: DeckState) => boolean {
  return (state) => {
    const receipt = currentReceipt(state);
    return !asking(state) && receipt !== undefined && suits(receipt);
  };
}

const OPEN: Binding = {
  keys: ['enter'],
  help: 'Read it, with its timeline and proof',
  hint: ['enter', 'read'],
  when: onReceipt(),
  run: (state) => state.openEntry(),
};

// The yes is a key of its own, so that a held `r` cannot answer its own question.
const ACTIONS: Binding[] = [
  {
    keys: ['r'],
    help: 'Retry; asks if it may have arrived',
    hint: ['r', 'retry'],
    ignoredInText: true,
    when: onReceipt(canRetry),
    run: (state) => void state.retryReceipt(),
  },
  {
    keys: ['y'],
    help: 'When asked: retry all the same',
    hint: ['y', 'retry anyway'],
    ignoredInText: true,
    when: asking,
    run: (state) => void state.answerRetry(true),
  },
  {
    keys: ['n'],
    help: 'When asked: leave it',
    hint: ['n', 'no'],
    when: asking,
    run: (state) => void state.answerRetry(false),
  },
  {
    keys: ['c'],
    help: 'Copy the read command',
    hint: ['c', 'copy'],
    when: onReceipt(),
    run: (state, controls) => void state.copyReadCommand((text) => controls.copy(text)),
  },
  {
    keys: ['x'],
    help: 'Cancel the message',
    hint: ['x', 'cancel'],
    ignoredInText: true,
    when: onReceipt(({ status }) => isOpen(status)),
    run: (state) => void state.cancelReceipt(),
  },
];

/** With a question open, going back is a no. */
function leave(keys: string[], help: string, go: (state: DeckState) => void): Binding {
  return {
    keys,
    help,
    hint: ['esc', 'back'],
    run: (state) => (asking(state) ? void state.answerRetry(false) : go(state)),
  };
}

export const RECEIPT_KEYS: Binding[] = [
  ...movement('receipts', 'select', move),
  {
    ...OPEN,
    help: "Read it, or list a broadcast's recipients",
    hint: ['enter', 'open'],
    when: (state) => onReceipt()(state) || selectedBroadcast(state) !== undefined,
  },
  ...ACTIONS,
  { keys: ['i'], help: 'Open the inbox', hint: ['i', 'inbox'], run: (state) => state.openInbox() },
  leave(['esc', 'tab', 'q'], 'Back to the list', back),
];

export const INBOX_KEYS: Binding[] = [
  ...movement('inbox', 'select', move),
  OPEN,
  ...ACTIONS,
  leave(['esc', 'i', 'q'], 'Back to the list', back),
];

export const DETAIL_KEYS: Binding[] = [
  ...movement('detail', 'scroll', move),
  ...ACTIONS,
  leave(['esc', 'q'], 'Back', (state) => state.closeReceipt()),
];
