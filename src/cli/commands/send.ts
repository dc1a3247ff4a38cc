import type { IfBusy } from '../../agents/input.ts';
import { type Api, withApi } from '../../api/api.ts';
import { orElse, Refusal } from '../../errors.ts';
import { readText } from '../../files/read-text.ts';
import { MAX_TEXT_BYTES } from '../../message/message.ts';
import type { Receipt } from '../../message/receipt.ts';
import { ENDING_SIGNALS } from '../../processes/signals.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { report } from '../receipts.ts';

interface Options extends GlobalOptions {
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
  /** Another readback sends it: this is the digest of the text, and the target is an agent's key. */
  forwarded?: string;
}

export async function sendCommand(
  target: string,
  argument: string | undefined,
  options: Options,
): Promise<void> {
  const { file, wait, deadline, at, after, due, type, ifBusy, slash, idempotencyKey, from, forwarded, json } =
    options;
  const text = await textFrom(argument, file);
  await withApi(apiOptions(options), async (api) => {
    const onRecorded = (receipts: Receipt[]): void => handOverIfInterrupted(api, receipts, json);
    const how = {
      waitMs: wait,
      deadline,
      at,
      after,
      due,
      noType: !type,
      ifBusy,
      slash,
      idempotencyKey,
      from,
      onRecorded,
    };
    const receipts =
      forwarded === undefined
        ? await api.send(target, text, how)
        : await api.receive(target, text, forwarded, how);
    report(receipts, json);
  });
}

/** Ctrl-C, or a tool's time limit, must not leave a message with no id printed and nobody to look after it. */
function handOverIfInterrupted(api: Api, recorded: Receipt[], json: boolean | undefined): void {
  for (const signal of ENDING_SIGNALS) {
    process.once(signal, () => {
      // Once the ledger is closed, the result has been printed.
      orElse(undefined, () => report(api.handOver(recorded), json));
      process.exit();
    });
  }
}

async function textFrom(argument: string | undefined, file: string | undefined): Promise<string> {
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
