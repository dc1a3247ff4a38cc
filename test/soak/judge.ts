import { isOpen, type Status } from '../../src/delivery/progress.ts';

interface Mail {
  to: string;
  text: string;
}

/** All that a soak leaves behind. */
export interface Records {
  /** What each sender was given, and the receipt that it printed, if it lived to print one. */
  sent: (Mail & { receipt?: { id: string; status: Status } })[];
  /** The ledger at the end. `listed` is whether `readback inbox` shows the message. */
  ledger: (Mail & { id: string; status: Status; listed: boolean })[];
  /** What reached each receiver's model, by its own log. */
  received: Mail[];
  /** What was left of each paste that a receiver itself cut short. Behind a fold, no sender can see that. */
  cut: Mail[];
  /** Dialogs answered, turns cut, drafts cleared and commands run, by the same logs. */
  harms: Mail[];
}

export type Violations = Record<'falseGreens' | 'duplicates' | 'interleaved' | 'lost' | 'harmed', string[]>;

const labelOf = ({ to, text }: Mail) => `${to}: ${JSON.stringify(text)}`;

/** Texts may repeat, so each copy that was received vouches for one message and no more. */
export function judge({ sent, ledger, received, cut, harms }: Records): Violations {
  const asked = new Set(sent.map(labelOf));
  const byId = new Map(ledger.map((message) => [message.id, message]));
  const toldGreen = new Set(
    sent.filter(({ receipt }) => receipt?.status === 'delivered').map(({ receipt }) => receipt.id),
  );
  const greens = ledger.filter(({ id, status }) => status === 'delivered' || toldGreen.has(id));
  const intact = received.filter((each) => asked.has(labelOf(each)));

  const missing = sent.filter((each) => {
    const kept = each.receipt && byId.get(each.receipt.id);
    return each.receipt && (!kept || labelOf(kept) !== labelOf(each));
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

/** The mail that are left once each has been paired off with a like one in `cover`. */
function surplus(mail: Mail[], cover: Mail[]) {
  const spare = new Map<string, number>();
  for (const label of cover.map(labelOf)) spare.set(label, (spare.get(label) ?? 0) + 1);
  return mail.map(labelOf).filter((label) => {
    spare.set(label, (spare.get(label) ?? 0) - 1);
    return spare.get(label) < 0;
  });
}
