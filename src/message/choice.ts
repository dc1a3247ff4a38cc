import type { DialogOption } from '../agents/reading.ts';
import { oneLine } from '../screen/plain.ts';

/** A person's answer to a dialog, as `choose --json` prints it. */
export interface Choice extends DialogOption {
  at: number;
  /** The agent's name. */
  agent: string;
  key: string;
  /** The user who chose. */
  by: string;
  /** The dialog's id. */
  dialog: string;
  question: string;
  subject: string;
  /** The dialog was seen to close after the key. */
  closed: boolean;
}

const VERBS = { allow: 'allowed once', always: 'allowed from now on', deny: 'denied' } as const;

/** "allowed once: npm publish", or for any other effect: `chose "SQLite": Which database?`. */
export function choiceInWords({ effect, label, question, subject, closed }: Choice): string {
  const what = effect === 'other' ? `chose "${label}"` : VERBS[effect];
  const about = (effect !== 'other' && subject) || `${question} ${subject}`;
  return oneLine(`${what}${closed ? '' : ' (not seen to close)'}: ${about}`);
}
