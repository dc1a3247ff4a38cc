import type { Api } from '../../api/api.ts';
import { messageOf } from '../../errors.ts';
import type { Receipt } from '../../message/receipt.ts';
import { DraftStore } from '../editor/draft-store.ts';
import {
  type Edit,
  type Editor,
  EMPTY_EDITOR,
  editorWith,
  paste,
  replace,
  textOf,
} from '../editor/editor.ts';
import { loadFile } from '../editor/external.ts';
import { NO_RECALL, recall, setAside, unsentTexts } from '../editor/recall.ts';
import { composerRecipients, findAgent } from './agent-refs.ts';
import type { AgentRef, Slice } from './state.ts';

export interface ComposerSlice {
  editor: Editor;
  /** The name of a file to load, while it is being typed. Keys go to it, and not to the message. */
  filePrompt: Editor | null;
  /** Fixed when the composer opens. */
  recipients: AgentRef[];
  forecast: Api['forecast'];
  /** Brings back the text that an earlier deck left, and chooses its recipients again, even if they have gone. */
  restoreUnsent(): void;
  compose(): void;
  edit(change: Edit): void;
  /** Puts text where Ctrl-Y finds it. */
  setClipboard(text: string): void;
  recallSent(by: 1 | -1): void;
  /** Replaces the text with what `rewrite` makes of it. */
  rewrite(rewrite: (text: string) => Promise<string>): Promise<void>;
  askForFile(isAsking: boolean): void;
  loadNamedFile(): Promise<void>;
  send(): Promise<void>;
}

/**
 * A repeated text adds no receipt, so without this notice the composer would empty and nothing else would
 * happen.
 */
function repeatNotice(receipts: Receipt[]): string | null {
  const repeats = receipts.filter(({ repeat }) => repeat).map(({ to, id }) => `${to} as ${id}`);
  return repeats.length > 0
    ? `Not sent twice: this text is already recorded for ${repeats.join(', ')}.`
    : null;
}

export function composerSlice(api: Pick<Api, 'home' | 'send' | 'forecast'>): Slice<ComposerSlice> {
  const drafts = new DraftStore(api.home);
  let recallState = NO_RECALL;
  /** Sent, but not yet in the ledger: a crash now must not lose it. */
  const unrecorded = new Set<{ text: string }>();

  return (set, get) => {
    function save(write: () => void): void {
      try {
        write();
      } catch (error) {
        get().notify(`The text cannot be saved for next time: ${messageOf(error)}`);
      }
    }

    function saveUnsent(): void {
      const texts = [...[...unrecorded].map(({ text }) => text), ...unsentTexts(recallState, get().editor)];
      save(() => drafts.saveUnsent({ text: texts.filter(Boolean).join('\n'), to: get().recipients }));
    }

    function setEditor(editor: Editor): void {
      const isChanged = textOf(editor) !== textOf(get().editor);
      set({ editor });
      if (isChanged) saveUnsent();
    }

    async function sendText(keys: string[], text: string, marked: AgentRef[]): Promise<void> {
      const entry = { text };
      unrecorded.add(entry);
      // Emptied before anything is awaited, so that a second Enter has nothing to send.
      const editor = { ...editorWith(setAside(recallState)), clipboard: get().editor.clipboard };
      recallState = NO_RECALL;
      set({ marked: get().conversation ? marked : [], editor });
      get().showLatest();
      // Left open, the composer would send the operator's next `n` and Enter to everyone.
      if (keys.length > 1) get().focusOn('agents');
      saveUnsent();
      try {
        const onRecorded = (): void => {
          unrecorded.delete(entry);
          saveUnsent();
          save(() => drafts.saveSent(text));
        };
        const receipts = await api.send(keys, text, { onRecorded });
        const info = repeatNotice(receipts);
        if (info) get().inform(info);
      } catch (error) {
        // Put back in the composer, a text that is already in the ledger would be sent twice.
        if (!unrecorded.delete(entry))
          return get().notify(`Recorded, so do not send it again, but: ${messageOf(error)}`);
        setEditor(replace([text, textOf(get().editor)].filter(Boolean).join('\n'))(get().editor));
        set({ marked });
        get().notify(`Not sent: ${messageOf(error)}`);
      }
    }

    return {
      editor: EMPTY_EDITOR,
      filePrompt: null,
      recipients: [],
      forecast: api.forecast,

      restoreUnsent() {
        const unsent = drafts.claimUnsent();
        if (!unsent) return;
        const { text, to } = unsent;
        set({
          editor: editorWith(text),
          recipients: to,
          selected: to[0] ?? null,
          marked: to.length > 1 ? to : [],
        });
        if (to.length > 0)
          get().inform(`The unsent text was written for ${to.map(({ name }) => name).join(', ')}.`);
      },

      compose() {
        const recipients = composerRecipients(get());
        if (recipients.length === 0) return;
        set({ focus: 'composer', recipients, filePrompt: null });
        saveUnsent();
      },

      edit(change) {
        const { editor, filePrompt, focus } = get();
        if (filePrompt && focus === 'composer') set({ filePrompt: change(filePrompt) });
        else setEditor(change(editor));
      },

      setClipboard: (clipboard) => set({ editor: { ...get().editor, clipboard } }),

      recallSent(by) {
        const step = recall(recallState, () => drafts.sent(), get().editor, by);
        if (!step) return;
        recallState = step.recallState;
        set({ editor: step.editor });
        saveUnsent();
      },

      async rewrite(rewrite) {
        try {
          const text = await rewrite(textOf(get().editor));
          setEditor(replace(text)(get().editor));
        } catch (error) {
          get().notify(messageOf(error));
        }
      },

      askForFile: (isAsking) => set({ filePrompt: isAsking ? EMPTY_EDITOR : null }),

      async loadNamedFile() {
        const { filePrompt } = get();
        try {
          const text = await loadFile(textOf(filePrompt ?? EMPTY_EDITOR));
          // A second Enter, or an Esc, came first.
          if (get().filePrompt !== filePrompt) return;
          set({ filePrompt: null });
          setEditor(paste(text)(get().editor));
        } catch (error) {
          get().notify(messageOf(error));
        }
      },

      async send() {
        const { editor, recipients, marked, notify } = get();
        if (!textOf(editor).trim()) return;
        const gone = recipients.filter((recipient) => !findAgent(get(), recipient)).map(({ name }) => name);
        if (gone.length === 0)
          return sendText(
            recipients.map(({ key }) => key),
            textOf(editor),
            marked,
          );
        notify(
          `Not sent: ${gone.join(', ')} ${gone.length > 1 ? 'have' : 'has'} gone. Press Esc and choose again.`,
        );
      },
    };
  };
}
