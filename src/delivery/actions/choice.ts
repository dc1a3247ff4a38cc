import type { Choice } from '../../ledger/choices.ts';
import { oneLine } from '../../system/ansi/plain.ts';

const VERBS = { allow: 'allowed once', always: 'allowed from now on', deny: 'denied' } as const;

/** "allowed once: npm publish", or for any other effect: `chose "SQLite": Which database?`. */
export function choiceInWords({ effect, label, question, subject, closed }: Choice): string {
  const what = effect === 'other' ? `chose "${label}"` : VERBS[effect];
  const about = (effect !== 'other' && subject) || `${question} ${subject}`;
  return oneLine(`${what}${closed ? '' : ' (not seen to close)'}: ${about}`);
}
