export { list, watch } from './library/agents.ts';
export { read, receipt, send } from './library/mail.ts';
export type {
  Agent,
  Message,
  Options,
  ReadbackError,
  Receipt,
  ReceiptOptions,
  SendOptions,
  Snapshot,
  WatchOptions,
} from './library/types.ts';
