import { type Binding, back, movement } from './binding.ts';

export const RECEIPT_KEYS: Binding[] = [
  ...movement('receipts', 'select', (state, by) => state.moveReceiptSelection(by)),
  { keys: ['esc', 'tab', 'q'], help: 'Back to the list', hint: ['esc', 'back'], run: back },
];

export const INBOX_KEYS: Binding[] = [{ keys: ['esc', 'q'], help: 'Back to the list', run: back }];

export const DETAIL_KEYS: Binding[] = [{ keys: ['esc', 'q'], help: 'Back', run: back }];
