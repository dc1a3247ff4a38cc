import { withApi } from '../api/api.ts';
import { apiOptions, requestFrom, throwWithCode } from './open.ts';
import { checkOptions, checkStrings } from './options.ts';
import type { Message, Options, Receipt, ReceiptOptions, SendOptions } from './types.ts';

/**
 * Sends to the agents that a name, comma list or glob matches, and watches it arrive. Resolves to a receipt
 * for each, delivered or not. If it throws, nothing was recorded or typed.
 */
export async function send(target: string, text: string, options: SendOptions = {}): Promise<Receipt[]> {
  checkStrings({ target, text });
  const checked = checkOptions(options);
  const how = { ...requestFrom(checked), waitMs: checked.waitMs };
  return withApi(apiOptions(checked), (api) => api.send(target, text, how)).catch(throwWithCode);
}

/** Looks again for evidence, and resolves to the receipt as it then stands. */
export async function receipt(id: string, options: ReceiptOptions = {}): Promise<Receipt> {
  checkStrings({ id });
  const { waitMs, ...place } = checkOptions(options);
  return withApi(apiOptions(place), (api) => api.receipt(id, { waitMs })).catch(throwWithCode);
}

/** A message's text. Reading it is a delivery only if this process runs under its recipient. */
export async function read(id: string, options: Options = {}): Promise<Message> {
  checkStrings({ id });
  const place = { ...apiOptions(checkOptions(options)), withoutConfig: true };
  const { receipt, text } = await withApi(place, (api) => api.read(id)).catch(throwWithCode);
  return { ...receipt, text };
}
