import { Refusal } from '../system/errors.ts';
import type { Message } from './message.ts';
import { previewOfText } from './record.ts';
import type { MailLedger } from './store.ts';
import { describe } from './wording.ts';

/** What `edit` changes. Whatever is undefined stays. */
export interface Edit {
  /** Already cleaned. */
  text?: string | undefined;
  at?: number | undefined;
  due?: number | undefined;
}

/** Refuses a message that has been typed, or may have been. */
export function editable(message: Message): Message {
  const { id, progress } = message;
  if (progress.status === 'inbox' && !progress.paste) return message;
  const why = progress.paste ? 'it has been typed' : describe(message);
  throw new Refusal('cannot-edit', `${id} cannot be changed: ${why}. Only mail that waits untyped can.`);
}

/** Call it in a transaction. `typed` is the new text as this machine will type it. */
export function applyEdit(
  ledger: MailLedger,
  id: string,
  { text, at, due }: Edit,
  typed?: { text: string; notes: string[]; isPointer: boolean },
): Message {
  const { messages } = ledger;
  const { options, body, typedText } = messages.get(id);
  const texts = text !== undefined && {
    body: messages.storeText(text),
    typedText: messages.storeText(typed?.text ?? text),
    preview: previewOfText(text),
    notes: typed?.notes ?? [],
  };
  const pointer = typed?.isPointer ?? options.pointer;
  const changes = {
    ...texts,
    options: { ...options, pointer, at: at ?? options.at, due: due ?? options.due },
  };
  const edited = messages.apply(id, { type: 'edited', at: Date.now(), changes });
  if (due !== undefined) ledger.alarms.dropIfBefore(id, 'due', due);
  for (const digest of [body, typedText]) ledger.dropText(digest);
  return edited;
}
