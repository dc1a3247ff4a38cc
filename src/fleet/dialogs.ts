import type { Dialog, ShownDialog, State } from '../agents/reading.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { digestOf } from '../system/text.ts';
import type { Observation } from './observation.ts';

/** In any other state a dialog may still be open, out of view or half drawn. */
export const STATES_WITHOUT_DIALOG: State[] = ['idle', 'busy', 'draft', 'exited'];

type Store = Pick<Ledger, 'db' | 'openings'>;

/** Gives each dialog its id, and notes those that have closed, so that the same one gets a new id next time. */
export function identifyDialogs(store: Store, observations: Observation[]): Observation[] {
  const { db, openings } = store;
  const atDialog = openings.agentsAtDialog();
  return observations.map((observation) => {
    const { key, capturedTick, reading } = observation;
    if (reading.state === 'blocked' && reading.dialog)
      return { ...observation, dialog: identify(store, observation, reading.dialog) };
    if (atDialog.has(key) && STATES_WITHOUT_DIALOG.includes(reading.state) && !db.readOnly)
      db.unsynced(() => openings.close(key, capturedTick));
    return observation;
  });
}

function identify(
  { db, openings }: Store,
  { key, capturedTick: tick }: Observation,
  shown: ShownDialog,
): Dialog {
  const { control: _control, ...content } = shown;
  const labels = content.options.map(({ label }) => label);
  const digest = digestOf(
    JSON.stringify([content.question, content.subject, labels, ...(content.step ? [content.step] : [])]),
  );
  let opening = openings.of(key);
  if (opening?.digest !== digest && tick > (opening?.changedTick ?? -Infinity) && !db.readOnly) {
    db.unsynced(() => openings.open(key, digest, tick));
    opening = openings.of(key);
  }
  const hash = digestOf(`${key} ${digest} ${opening?.openedTick}`);
  // In hex, so that it never starts with a dash and passes for a flag.
  return { id: Buffer.from(hash, 'base64url').toString('hex', 0, 5), ...content };
}
