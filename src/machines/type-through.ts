import type { Typing } from '../delivery/actions/type-through.ts';
import type { Config } from '../system/config/schema.ts';
import { actOn } from './actions.ts';

interface Batch {
  key: string;
  typed: Typing[];
  sent: Promise<unknown>;
}

let waiting: Batch | undefined;
let inFlight: Promise<unknown> | undefined;

/**
 * Passes the operator's keys to a host, in order. Those typed while a link is at work go together on the next.
 * If a link fails, they fail with it: an Enter must not arrive without the words before it.
 */
export async function typeOn(config: Config, key: string, typing: Typing): Promise<void> {
  if (waiting?.key !== key) waiting = nextBatch(config, key);
  waiting.typed.push(typing);
  await waiting.sent;
}

function nextBatch(config: Config, key: string): Batch {
  const typed: Typing[] = [];
  const close = (): void => {
    if (waiting?.typed === typed) waiting = undefined;
  };
  const sent = Promise.resolve(inFlight)
    .finally(close)
    .then(() => actOn(config, key, { do: 'type', typed }))
    .finally(() => {
      if (inFlight === sent) inFlight = undefined;
    });
  inFlight = sent;
  return { key, typed, sent };
}
