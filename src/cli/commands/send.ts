import { withApi } from '../../api/api.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import { apiOptions } from '../context.ts';
import { printReceipts } from '../receipts.ts';
import { onInterrupt, requestFrom, type SendFlags, textFrom } from '../sending.ts';

interface Options extends SendFlags {
  /** Another readback sends it: this is the digest of the text, and the target is an agent's key. */
  forwarded?: string;
}

export async function sendCommand(
  target: string,
  argument: string | undefined,
  options: Options,
): Promise<void> {
  const { file, wait, forwarded, json } = options;
  const text = await textFrom(argument, file);
  await withApi(apiOptions(options), async (api) => {
    const onRecorded = (recorded: Receipt[]): void =>
      onInterrupt(() => printReceipts(api.handOver(recorded), json));
    const how = { ...requestFrom(options), waitMs: wait, onRecorded };
    const receipts =
      forwarded === undefined
        ? await api.send(target, text, how)
        : await api.receive(target, text, forwarded, how);
    printReceipts(receipts, json);
  });
}
