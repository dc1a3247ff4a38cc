import { forwardingKey } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { recordTurn } from '../delivery/outcomes.ts';
import type { MailLedger } from '../delivery/store.ts';
import type { Turn } from '../turns/turn.ts';
import { withLocalIds } from './plan.ts';
import type { HostReport } from './protocol.ts';

/** A difference this small may be only the time that the line took to get here. */
const SAME_CLOCK_MS = 2000;

/** Stores what a host says of a message: its receipt, and its turn's outcome with the answer. */
export function mirror(ledger: MailLedger, id: string, report: HostReport): Message {
  const { db, messages } = ledger;
  return db.transaction(() => {
    const at = Date.now();
    const receipt = {
      ...report,
      detail: withLocalIds(messages, messages.get(id), report),
      releasedAt: onOurClock(report.releasedAt, report),
    };
    const message = messages.apply(id, { type: 'host-reported', at, receipt });
    const turn = report.idempotencyKey === forwardingKey(message) && turnOf(report);
    return turn ? recordTurn(ledger, id, turn, at) : message;
  });
}

function turnOf(report: HostReport): Turn | undefined {
  const { status, outcome, outcomeDetail: detail = null, answer, answerSource, answerCut } = report;
  if (status !== 'delivered') return undefined;
  if (!outcome) return { outcome: 'unknown', detail: "its host's readback follows no turns", since: null };
  const turn = { outcome, detail, since: onOurClock(report.outcomeAt, report) };
  if (outcome !== 'answered') return turn;
  // The receipt of a send or a retry has no answer in it. The next look brings both.
  if (typeof answer !== 'string') return undefined;
  return { ...turn, answer: { text: answer, source: answerSource ?? 'screen', isCut: answerCut } };
}

function onOurClock(time: number | null | undefined, { now, heardAt }: HostReport): number | null {
  if (typeof time !== 'number' || now === undefined) return null;
  const skew = heardAt - now;
  return Math.min(Math.abs(skew) < SAME_CLOCK_MS ? time : time + skew, heardAt);
}
