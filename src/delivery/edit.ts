import { isTrackedKey } from '../fleet/tracking.ts';
import { Refusal } from '../system/errors.ts';
import type { Contents } from './events.ts';
import type { Message, MessageOptions } from './message.ts';
import { commandFor } from './read-command.ts';
import { previewOfText } from './record.ts';
import type { Sender } from './sender.ts';
import type { MailLedger, SenderLedger } from './store.ts';
import { typedTextFor } from './text.ts';
import { describe } from './wording.ts';

/** What `edit` changes. Whatever is undefined stays. */
export interface Edit {
  /** Already cleaned. */
  text?: string | undefined;
  at?: number | undefined;
  due?: number | undefined;
  check?: string | undefined;
}

/** Its work is over, and only its check stands between that and an answer. */
export function hasFailedCheck({ progress }: Message): boolean {
  return progress.status === 'delivered' && progress.failure === 'check';
}

/** Refuses a message that has been typed, or may have been. A check that has failed can still be replaced. */
export function editable(message: Message, { text, at, due, check }: Edit = {}): Message {
  const { id, progress } = message;
  if (progress.status === 'inbox' && !progress.paste) return message;
  if (check && !(text || at || due) && hasFailedCheck(message)) return message;
  const why = progress.paste ? 'it has been typed' : describe(message);
  throw new Refusal(
    'cannot-edit',
    `${id} cannot be changed: ${why}. Only mail that waits untyped can, and a check that has failed.`,
  );
}

/** Call it in a transaction. `more` replaces other options, also with undefined. */
export function applyEdit(
  ledger: MailLedger,
  profiles: Sender['profiles'],
  id: string,
  { text, at, due, check }: Edit,
  more: MessageOptions = {},
): Message {
  const { messages } = ledger;
  const message = messages.get(id);
  const texts = text === undefined ? undefined : withText(ledger, profiles, message, text);
  const { options } = texts ?? message;
  const changes = {
    ...texts,
    options: {
      ...options,
      at: at ?? options.at,
      due: due ?? options.due,
      check: check ?? options.check,
      ...more,
    },
  };
  const edited = messages.apply(id, { type: 'edited', at: Date.now(), changes });
  if (due !== undefined && due !== options.due) ledger.alarms.dropIfBefore(id, 'due', due);
  return hasFailedCheck(edited)
    ? messages.apply(id, { type: 'work-reopened', at: Date.now(), rechecks: true })
    : edited;
}

/** Stores a new text for a message, and the form in which it is typed. A host works that out for itself. */
export function withText(
  { home, messages }: SenderLedger,
  profiles: Sender['profiles'],
  { id, agent, kind, options, progress, sender: from, senderKey }: Message,
  text: string,
): Contents {
  const readback = isTrackedKey(agent) ? null : commandFor(home, Boolean(options.onPath));
  const typed = progress.remote
    ? undefined
    : typedTextFor({ ...options, text, from, senderKey }, profiles.of(kind)?.input, readback, id);
  return {
    body: messages.storeText(text),
    typedText: messages.storeText(typed?.text ?? text),
    preview: previewOfText(text),
    notes: typed?.notes ?? [],
    options: { ...options, pointer: typed?.isPointer ?? options.pointer },
  };
}
