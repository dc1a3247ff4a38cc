import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isBadJson, isSystemError, orElse } from '../../system/errors.ts';
import { writeAtomically } from '../../system/files/text-file.ts';

/** What the deck keeps from one run to the next, since many open it in a popup. */
export interface Preferences {
  order: 'name' | 'attention';
  grouped: boolean;
  /**
   * By key: the `lastTurnAt` of a turn that the operator has seen, while its agent is still listed as unread. The
   * ledger keeps such marks for this machine's agents only.
   */
  seen: Readonly<Record<string, number>>;
}

const FILE = 'deck.json';

/** A file that is missing or damaged gives the defaults. */
export function loadPreferences(home: string): Preferences {
  const { order, grouped, seen } =
    orElse(null, [isSystemError, isBadJson], () => JSON.parse(readFileSync(join(home, FILE), 'utf8'))) ?? {};
  const times = Object.entries(seen ?? {}).filter(
    (entry): entry is [string, number] => typeof entry[1] === 'number',
  );
  return {
    order: order === 'attention' ? order : 'name',
    grouped: grouped !== false,
    seen: Object.fromEntries(times),
  };
}

/** Only the change is saved, so that a second open deck does not undo it. A full disk loses just that. */
export function savePreferences(home: string, change: Partial<Preferences>): void {
  orElse(undefined, isSystemError, () =>
    writeAtomically(join(home, FILE), JSON.stringify({ ...loadPreferences(home), ...change })),
  );
}
