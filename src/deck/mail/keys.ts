import type { Receipt } from '../../delivery/receipt.ts';
import { type Binding, type Mode, movement, only } from '../shared/mode.ts';
import { backToList, type Deck } from '../shared/slice.ts';
import * as mail from './actions.ts';
import { currentReceipt, isWaiting, type MailState, receiptsOf, selectedBroadcast } from './slice.ts';
import * as steering from './steering.ts';

type MailKey = Binding<MailState>;

const isAsking = ({ retryAsked }: MailState): boolean => retryAsked !== undefined;
const hasReceipt = (state: MailState): boolean => !isAsking(state) && currentReceipt(state) !== undefined;

export function onReceipt<State extends MailState>(
  act: (deck: Deck<State>, receipt: Receipt) => unknown,
  suits: (receipt: Receipt) => boolean = () => true,
): Pick<Binding<State>, 'when' | 'run'> {
  return {
    when(state) {
      const receipt = currentReceipt(state);
      return !isAsking(state) && receipt !== undefined && suits(receipt);
    },
    run(deck) {
      const receipt = currentReceipt(deck.get());
      if (receipt) act(deck, receipt);
    },
  };
}

/** `r` goes on with a message, in whichever way suits it. */
export const GOING_ON_KEYS: MailKey[] = [
  {
    keys: ['r'],
    help: 'Resume work that failed, was interrupted or is unknown',
    hint: 'resume',
    ignoredInText: true,
    suggested: () => true,
    ...onReceipt(steering.askToResume, steering.canResume),
  },
  {
    keys: ['r'],
    help: 'Release planned or held mail, after a yes',
    hint: 'release',
    ignoredInText: true,
    ...onReceipt(steering.askToRelease, steering.canRelease),
  },
  {
    keys: ['r'],
    help: 'Retry; asks if it may have arrived',
    hint: 'retry',
    ignoredInText: true,
    ...onReceipt(mail.retryOrAsk, (receipt) => mail.canRetry(receipt) && !steering.canRelease(receipt)),
  },
  // The yes is a key of its own, so that a held `r` cannot answer its own question.
  ...only(isAsking, [
    {
      keys: ['y'],
      help: 'When asked: retry all the same',
      hint: 'retry anyway',
      ignoredInText: true,
      run: (deck) => mail.answerRetry(deck, true),
    },
    { keys: ['n'], help: 'When asked: leave it', hint: 'no', run: (deck) => mail.answerRetry(deck, false) },
  ]),
  {
    keys: ['e'],
    help: 'Edit waiting mail in $VISUAL or $EDITOR',
    hint: 'edit',
    ignoredInText: true,
    ...onReceipt(steering.editText, steering.canEdit),
  },
  {
    keys: ['t'],
    help: 'Change when it goes, and when it is due',
    hint: 'times',
    ignoredInText: true,
    ...onReceipt(steering.askForTimes, steering.canEdit),
  },
];

const MESSAGE_KEYS: MailKey[] = [
  ...GOING_ON_KEYS,
  { keys: ['c'], help: 'Copy the read command', hint: 'copy', ...onReceipt(mail.copyReadCommand) },
  {
    keys: ['x'],
    help: 'Cancel the message, or end its recovery',
    hint: 'cancel',
    ignoredInText: true,
    ...onReceipt(steering.cancelMessage, steering.canCancel),
  },
];

/** With a question open, going back is a no. */
export function leave(keys: string[], help: string, go: (deck: Deck<MailState>) => void): MailKey {
  return {
    keys,
    help,
    hint: 'back',
    run: (deck) => (isAsking(deck.get()) ? mail.answerRetry(deck, false) : go(deck)),
  };
}

const INBOX_KEY: MailKey = { keys: ['i'], help: 'Open the inbox', hint: 'inbox', run: mail.openInbox };

export const OPEN_INBOX: MailKey = { ...INBOX_KEY, suggested: (state) => receiptsOf(state).some(isWaiting) };

export const BROWSE_RECEIPTS: MailKey = {
  keys: ['tab'],
  help: 'Browse the receipts',
  hint: 'receipts',
  when: (state) => receiptsOf(state).length > 0,
  run: mail.browseReceipts,
};

export const RECEIPTS: Mode<MailState> = {
  title: 'Receipts',
  keys: [
    ...movement('receipts', 'select', mail.moveInList),
    {
      keys: ['enter'],
      help: "Read it, or list a broadcast's recipients",
      hint: 'open',
      when: (state) => hasReceipt(state) || selectedBroadcast(state) !== undefined,
      run: mail.openEntry,
    },
    ...MESSAGE_KEYS,
    INBOX_KEY,
    leave(['esc', 'tab', 'q'], 'Back to the list', backToList),
  ],
  click: mail.clickEntry,
  wheel(deck, by) {
    // If the wheel took the focus from the composer, the next letters typed would be commands.
    if (deck.get().focus === 'agents') mail.browseReceipts(deck);
    else if (deck.get().focus === 'receipts') mail.moveInList(deck, by);
  },
};

export const INBOX: Mode<MailState> = {
  title: 'Inbox',
  keys: [
    ...movement('inbox', 'select', mail.moveInList),
    {
      keys: ['enter'],
      help: 'Read it, with its timeline and proof',
      hint: 'read',
      ...onReceipt(mail.openEntry),
    },
    ...MESSAGE_KEYS,
    leave(['esc', 'i', 'q'], 'Back to the list', backToList),
  ],
  click: mail.clickEntry,
  wheel: mail.moveInList,
};

export const DETAIL: Mode<MailState> = {
  title: 'One message',
  keys: [
    ...movement('detail', 'scroll', mail.scrollMessage),
    ...MESSAGE_KEYS,
    leave(['esc', 'q'], 'Back', mail.closeMessage),
  ],
  wheel: mail.scrollMessage,
};
