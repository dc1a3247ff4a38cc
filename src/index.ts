export { list, watch } from './library/agents.ts';
export { ask, reply, report } from './library/answers.ts';
export { read, receipt, send } from './library/mail.ts';
export type {
  Agent,
  AskOptions,
  Message,
  Options,
  Outcome,
  ReadbackError,
  Receipt,
  ReceiptOptions,
  Reply,
  ReplyOptions,
  ReportEntry,
  ReportOptions,
  SendOptions,
  Snapshot,
  WatchOptions,
} from './library/types.ts';
