import type { IfBusy } from '../../agents/handling.ts';
import type { Core } from '../../delivery/core.ts';
import { ensureCourier } from '../../delivery/courier/detach.ts';
import { type Receipt, receiptOf } from '../../delivery/receipt.ts';
import { send } from '../../delivery/send/send.ts';
import { MAX_TEXT_BYTES } from '../../delivery/text/clean.ts';
import { orElse, Refusal } from '../../errors.ts';
import { readText } from '../../files/read-text.ts';
import { type GlobalOptions, withCore } from '../context.ts';
import { report } from '../receipts.ts';

interface Options extends GlobalOptions {
  file?: string;
  wait?: number;
  deadline?: number;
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
  const { file, wait, deadline, type, ifBusy, slash, idempotencyKey, from, forwarded, json } = options;
  const text = await textFrom(argument, file);
  await withCore(options, async (core) => {
    const onRecorded = (receipts: Receipt[]): void => handOverIfInterrupted(core, receipts, json);
    const how = { waitMs: wait, deadline, noType: !type, ifBusy, slash, idempotencyKey, from, onRecorded };
    const receipts =
      forwarded === undefined
        ? await send(core, target, text, how)
        : await (await import('../../hosts/receive.ts')).receive(core, target, text, forwarded, how);
    report(receipts, json);
  });
}

/** Ctrl-C, or a tool's time limit, must not leave a message with no id printed and nobody to look after it. */
function handOverIfInterrupted(core: Core, recorded: Receipt[], json: boolean | undefined): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      ensureCourier(core);
      // Once the ledger is closed, the result has been printed.
      orElse(undefined, () =>
        report(
          recorded.map(({ id, repeat }) => receiptOf(core, core.ledger.messages.get(id), repeat)),
          json,
        ),
      );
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
