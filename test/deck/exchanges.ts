import type { Exchange } from '../../src/delivery/conversation.ts';
import type { Receipt } from '../../src/delivery/receipt.ts';
import { NOW, receipt } from './fixtures.ts';

/** A turn that somebody typed into the pane, `second` seconds into the day's work. */
export function typed(id: string, second: number | null, text: string, answer: string | null): Exchange {
  return {
    id,
    receipt: null,
    at: second === null ? null : NOW - 3_600_000 + second * 1000,
    text,
    outcome: answer === null ? null : 'answered',
    detail: null,
    answer: answer === null ? null : { text: answer, source: 'transcript' },
  };
}

export function sent(
  id: string,
  second: number,
  text: string,
  answer: string | null,
  rest: Partial<Receipt> = {},
): Exchange {
  return {
    ...typed(id, second, text, answer),
    receipt: receipt(id, 'api', { status: 'delivered', reason: null, ...rest }),
  };
}
