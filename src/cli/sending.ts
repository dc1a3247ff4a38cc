import type { IfBusy } from '../agents/input.ts';
import type { SendOptions } from '../api/send.ts';
import { MAX_TEXT_BYTES } from '../delivery/message.ts';
import { isFailure, orElse, Refusal } from '../system/errors.ts';
import { readText } from '../system/files/read-text.ts';
import { ENDING_SIGNALS } from '../system/processes/signals.ts';
import type { GlobalOptions } from './context.ts';

// What `send` and `ask` share.

export interface SendFlags extends GlobalOptions {
  file?: string;
  wait?: number;
  deadline?: number;
  at?: number;
  after?: string[];
  due?: number;
  /** False for --no-type. */
  type: boolean;
  ifBusy?: IfBusy;
  slash?: boolean;
  idempotencyKey?: string;
  from?: string;
}

export function requestFrom(flags: SendFlags): SendOptions {
  const { deadline, at, after, due, type, ifBusy, slash, idempotencyKey, from } = flags;
  return { deadline, at, after, due, noType: !type, ifBusy, slash, idempotencyKey, from };
}

/** Ctrl-C, or a tool's time limit, must not leave a message with no id printed and nobody to look after it. */
export function onInterrupt(handOver: () => void): void {
  for (const signal of ENDING_SIGNALS) {
    process.once(signal, () => {
      // Once the ledger is closed, the result has been printed.
      orElse(undefined, isFailure, handOver);
      process.exit(process.exitCode ?? 1);
    });
  }
}

export async function textFrom(argument: string | undefined, file: string | undefined): Promise<string> {
  if (argument !== undefined && file !== undefined) {
    throw new Refusal('usage', 'The text was given both as an argument and with -f. Give one of them.');
  }
  // Node has already decoded the arguments, and this is all that is left of a byte that was not UTF-8.
  if (argument?.includes('\ufffd')) {
    throw new Refusal(
      'bad-encoding',
      'The text is not valid UTF-8. Convert it with iconv, or give it with -f FILE.',
    );
  }
  if (argument !== undefined && argument !== '-') return argument;
  const wouldWaitForKeys = argument === undefined && file === undefined && process.stdin.isTTY;
  return wouldWaitForKeys ? '' : readText(file ?? '-', MAX_TEXT_BYTES);
}
