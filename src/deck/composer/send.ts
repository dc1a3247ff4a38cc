import type { Receipt } from '../../delivery/receipt.ts';
import { agentOf } from '../agents/slice.ts';
import { updateConversation } from '../conversation/slice.ts';
import { editorWith, replace, textOf } from '../editor/editor.ts';
import { causeOf, type Deck, notify } from '../shared/slice.ts';
import { NO_RECALL, setAside } from './recall.ts';
import { saveSent } from './saved-texts.ts';
import { faultIn, NO_SETTINGS, optionsFor } from './send-settings.ts';
import { type ComposerDeck, type ComposerState, closeComposer, save, setAndSave } from './slice.ts';

export async function send(deck: ComposerDeck): Promise<void> {
  const { editor, recipients, settings } = deck.get();
  if (!textOf(editor).trim()) return;
  const fault = faultIn(settings, deck.clock());
  if (fault) return notify(deck, `Not sent. ${fault.text} Ctrl-T changes it.`);
  const gone = recipients.filter((recipient) => !agentOf(deck.get(), recipient)).map(({ name }) => name);
  if (gone.length === 0) return sendText(deck, textOf(editor));
  notify(
    deck,
    `Not sent: ${gone.join(', ')} ${gone.length > 1 ? 'have' : 'has'} gone. Press Esc and choose again.`,
  );
}

/** A repeated text adds no receipt, so without this the composer would empty and nothing else would happen. */
function reportRepeats({ set }: Deck, receipts: Receipt[]): void {
  const repeats = receipts.filter(({ repeat }) => repeat).map(({ to, id }) => `${to} as ${id}`);
  if (repeats.length > 0)
    set({ info: `Not sent twice: this text is already recorded for ${repeats.join(', ')}.` });
}

async function sendText(deck: ComposerDeck, text: string): Promise<void> {
  const { recipients, marked, settings, draftSettings, recall, editor, unrecorded, conversation } =
    deck.get();
  const sending = { text, settings };
  const withoutIt = (): ComposerState['unrecorded'] =>
    deck.get().unrecorded.filter((each) => each !== sending);
  // Emptied before anything is awaited, so that a second Enter has nothing to send.
  setAndSave(deck, {
    unrecorded: [...unrecorded, sending],
    editor: { ...editorWith(setAside(recall)), clipboard: editor.clipboard },
    settings: recall.depth > 0 ? draftSettings : NO_SETTINGS,
    recall: NO_RECALL,
    marked: conversation ? marked : [],
  });
  updateConversation(deck, () => ({ top: 'latest' }));
  // Left open, the composer would send the operator's next `n` and Enter as a message.
  closeComposer(deck);
  try {
    const onRecorded = (): void => {
      setAndSave(deck, { unrecorded: withoutIt() });
      save(deck, (home) => saveSent(home, text));
    };
    const keys = recipients.map(({ key }) => key);
    reportRepeats(
      deck,
      await deck.api.send(keys, text, { ...optionsFor(settings, deck.clock()), onRecorded }),
    );
  } catch (error) {
    // Put back in the composer, a text that is already in the ledger would be sent twice.
    if (!deck.get().unrecorded.includes(sending))
      return notify(deck, `Recorded, so do not send it again, but: ${causeOf(error)}`);
    const typedSince = deck.get().editor;
    const both = [text, textOf(typedSince)].filter(Boolean).join('\n');
    setAndSave(deck, { unrecorded: withoutIt(), editor: replace(both)(typedSince), marked, settings });
    notify(deck, `Not sent: ${causeOf(error)}`);
  }
}
