import { Ledger } from '../ledger/ledger.ts';
import { Messages } from './messages.ts';

/** The ledger, with its messages. */
export class MailLedger extends Ledger {
  readonly messages: Messages = new Messages(this.db);
}

/** The part of the ledger that a send uses. The model check has a fake of it. */
export type SenderLedger = Pick<
  MailLedger,
  'home' | 'db' | 'messages' | 'leases' | 'roles' | 'pause' | 'started' | 'commit' | 'tidy'
>;
