import type { IfBusy } from '../../agents/handling.ts';
import { send } from '../../delivery/send/send.ts';
import { Refusal } from '../../errors.ts';
import { type GlobalOptions, withCore } from '../context.ts';
import { readText } from '../input.ts';
import { report } from '../receipts.ts';

interface Options extends GlobalOptions {
  file?: string;
  wait?: number;
  ifBusy?: IfBusy;
  slash?: boolean;
  idempotencyKey?: string;
  from?: string;
}

export async function sendCommand(
  target: string,
  argument: string | undefined,
  options: Options,
): Promise<void> {
  const { file, wait, ifBusy, slash, idempotencyKey, from, json } = options;
  const text = await textFrom(argument, file);
  await withCore(options, async (core) => {
    report(await send(core, target, text, { waitMs: wait, ifBusy, slash, idempotencyKey, from }), json);
  });
}

async function textFrom(argument: string | undefined, file: string | undefined): Promise<string> {
  if (argument !== undefined && file !== undefined) {
    throw new Refusal('usage', 'The text was given both as an argument and with -f. Give one of them.');
  }
  if (argument !== undefined && argument !== '-') return argument;
  const wouldWaitForKeys = argument === undefined && file === undefined && process.stdin.isTTY;
  return wouldWaitForKeys ? '' : readText(file ?? '-');
}
