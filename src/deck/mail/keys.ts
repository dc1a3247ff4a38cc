import type { Receipt } from '../../delivery/receipt.ts';
import type { AgentsState } from '../agents/slice.ts';
import { type Binding, goingBack, type Mode, movement } from '../shared/mode.ts';
import { backToList, type Deck } from '../shared/slice.ts';
import * as mail from './actions.ts';
import { currentReceipt, isWaiting, type MailState, receiptsOf, selectedBroadcast } from './slice.ts';
import * as steering from './steering.ts';

type MailKey = Binding<MailState>;

export function onReceipt<State extends MailState>(
  act: (deck: Deck<State>, receipt: Receipt) => unknown,
  suits: (receipt: Receipt) => boolean = () => true,
): Pick<Binding<State>, 'when' | 'run'> {
  return {
    when(state) {
      const receipt = currentReceipt(state);
      return receipt !== undefined && suits(receipt);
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

const INBOX_KEY: MailKey = { keys: ['i'], help: 'Open the inbox', hint: 'inbox', run: mail.openInbox };

export const OPEN_INBOX: MailKey = { ...INBOX_KEY, suggested: (state) => receiptsOf(state).some(isWaiting) };

export const BROWSE_RECEIPTS: MailKey = {
  keys: ['tab'],
  help: 'Browse the receipts',
  hint: 'receipts',
  when: (state) => receiptsOf(state).length > 0,
  run: (deck) => mail.browseReceipts(deck),
};

/** The last message that the selected agent took, if its work can be resumed. A follow-up belongs to its first. */
function failureOfSelected(state: MailState & AgentsState): Receipt | undefined {
  const last = receiptsOf(state).findLast(
    ({ agent, outcome, continues }) => agent === state.selected?.key && outcome && !continues,
  );
  return last && last.outcome !== 'unknown' && steering.canResume(last) ? last : undefined;
}

export const OPEN_FAILURE: Binding<MailState & AgentsState> = {
  keys: ['tab'],
  help: 'After a failure or an interrupt: go to that receipt, where r resumes it',
  hint: 'to resume',
  ignoredInText: true,
  suggested: () => true,
  when: (state) => failureOfSelected(state) !== undefined,
  run: (deck) => mail.browseReceipts(deck, failureOfSelected(deck.get())),
};

export const RECEIPTS: Mode<MailState> = {
  title: 'Receipts',
  keys: [
    ...movement('receipts', 'select', mail.moveInList),
    {
      keys: ['enter'],
      help: "Read it, or list a broadcast's recipients",
      hint: 'open',
      when: (state) => Boolean(currentReceipt(state) ?? selectedBroadcast(state)),
      run: mail.openEntry,
    },
    ...MESSAGE_KEYS,
    INBOX_KEY,
    goingBack(['esc', 'tab', 'q'], backToList),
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
    goingBack(['esc', 'i', 'q'], backToList),
  ],
  click: mail.clickEntry,
  wheel: mail.moveInList,
};

export const DETAIL: Mode<MailState> = {
  title: 'One message',
  keys: [
    ...movement('detail', 'scroll', mail.scrollMessage),
    ...MESSAGE_KEYS,
    goingBack(['esc', 'q'], mail.closeMessage),
  ],
  wheel: mail.scrollMessage,
};
