import type { ChoiceRequest } from '../delivery/actions/choose.ts';
import { hostOf } from '../delivery/address.ts';
import type { MailLedger } from '../delivery/store.ts';
import type { Choice } from '../ledger/choices.ts';
import type { Config } from '../system/config/schema.ts';
import { isFailure, orElse, Unconfirmed } from '../system/errors.ts';
import { actOn } from './actions.ts';

/** Has a host answer a dialog. The choice is kept here too, so that this machine's report has it. */
export async function chooseOn(
  config: Config,
  { db, choices }: MailLedger,
  { key, by, number, dialogId }: Omit<ChoiceRequest, 'agent'>,
): Promise<Choice> {
  const host = hostOf(key);
  let made: Choice | undefined;
  await actOn(config, key, { do: 'choose', number, dialogId }, ({ choice }) => {
    if (!choice) return;
    const kept = { ...choice, at: Date.now(), agent: `${host}:${choice.agent}`, key, by };
    made = kept;
    // The key has been pressed, and a full disk here must not hide that.
    orElse(undefined, isFailure, () =>
      db.transaction(() => {
        const seq = choices.add(kept);
        if (kept.closed) choices.markClosed(seq);
      }),
    );
  });
  if (made?.closed) return made;
  throw new Unconfirmed(
    'not-closed',
    `${host} did not say that the dialog closed. Look before you choose again.`,
  );
}
