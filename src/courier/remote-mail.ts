import type { Ledger } from '../ledger/ledger.ts';
import type { Message } from '../message/message.ts';

/** A hook's refusal or a failed compaction follows the green within seconds. After this, only `receipt` asks. */
const OUTCOME_MS = 60_000;
const RECENT_MESSAGES = 50;

/** Returns a function that gives the mail to ask the hosts about: what is open, and what was just delivered. */
export function remoteMailReader({ db, messages }: Ledger): () => Message[] {
  let recent = { revision: '', mail: [] as Message[] };
  const mayFail = ({ progress, updatedAt }: Message): boolean =>
    progress.status === 'delivered' &&
    progress.outcome === 'unknown' &&
    Math.abs(Date.now() - updatedAt) < OUTCOME_MS;
  return () => {
    const revision = db.revision();
    if (recent.revision !== revision)
      recent = {
        revision,
        mail: messages.openAndRecent(RECENT_MESSAGES).filter(({ progress }) => progress.remote),
      };
    return [...messages.openRemote(), ...recent.mail.filter(mayFail)];
  };
}
