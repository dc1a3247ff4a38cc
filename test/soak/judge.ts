import { isOpen } from '../../src/delivery/status.ts';
import type { Status } from '../../src/ledger/message.ts';

interface Letter {
  to: string;
  text: string;
}

/** All that a soak leaves behind. */
export interface Records {
  /** What each sender was given, and the receipt that it printed, if it lived to print one. */
  sent: (Letter & { receipt?: { id: string; status: Status } })[];
  /** The ledger at the end. `listed` is whether `readback inbox` shows the message. */
  ledger: (Letter & { id: string; status: Status; listed: boolean })[];
  /** What reached each receiver's model, by its own log. */
  received: Letter[];
  /** What was left of each paste that a receiver itself cut short. Behind a fold, no sender can see that. */
  cut: Letter[];
  /** Dialogs answered, turns cut, drafts cleared and commands run, by the same logs. */
  harms: Letter[];
}

export type Violations = Record<'falseGreens' | 'duplicates' | 'interleaved' | 'lost' | 'harmed', string[]>;

const labelOf = ({ to, text }: Letter) => `${to}: ${JSON.stringify(text)}`;

/** Texts may repeat, so each copy that was received vouches for one message and no more. */
export function judge({ sent, ledger, received, cut, harms }: Records): Violations {
  const asked = new Set(sent.map(labelOf));
  const byId = new Map(ledger.map((message) => [message.id, message]));
  const toldGreen = new Set(
    sent.filter(({ receipt }) => receipt?.status === 'delivered').map(({ receipt }) => receipt.id),
  );
  const greens = ledger.filter(({ id, status }) => status === 'delivered' || toldGreen.has(id));
  const intact = received.filter((letter) => asked.has(labelOf(letter)));

  const missing = sent.filter((letter) => {
    const kept = letter.receipt && byId.get(letter.receipt.id);
    return letter.receipt && (!kept || labelOf(kept) !== labelOf(letter));
  });
  const stalled = ledger.filter(({ status }) => status === 'sending');
  const outOfReach = ledger.filter(
    (message) =>
      message.status !== 'delivered' &&
      !(isOpen(message.status) && message.listed && asked.has(labelOf(message))),
  );

  return {
    falseGreens: surplus(greens, received),
    duplicates: surplus(intact, ledger),
    interleaved: surplus(received, [...intact, ...cut]),
    lost: [...[...missing, ...stalled].map(labelOf), ...surplus(outOfReach, received)],
    harmed: harms.map(labelOf),
  };
}

/** The letters that are left once each has been paired off with a like one in `cover`. */
function surplus(letters: Letter[], cover: Letter[]) {
  const spare = new Map<string, number>();
  for (const label of cover.map(labelOf)) spare.set(label, (spare.get(label) ?? 0) + 1);
  return letters.map(labelOf).filter((label) => {
    spare.set(label, (spare.get(label) ?? 0) - 1);
    return spare.get(label) < 0;
  });
}
