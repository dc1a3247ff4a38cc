import type { Config } from '../config/schema.ts';
import { orElse, Unconfirmed } from '../errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { hostOf } from '../message/address.ts';
import type { Choice } from '../message/choice.ts';
import type { ChoiceRequest } from '../send/actions/choose.ts';
import { actOn } from './actions.ts';

/** Has a host answer a dialog. The choice is kept here too, so that this machine's report has it. */
export async function chooseOn(
  config: Config,
  { db, choices }: Ledger,
  { key, by, number, dialogId }: Omit<ChoiceRequest, 'agent'>,
): Promise<Choice> {
  const host = hostOf(key);
  let made: Choice | undefined;
  await actOn(config, key, { do: 'choose', number, dialogId }, ({ choice }) => {
    if (!choice) return;
    const kept = { ...choice, at: Date.now(), agent: `${host}:${choice.agent}`, key, by };
    made = kept;
    // The key has been pressed, and a full disk here must not hide that.
    orElse(undefined, () =>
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
