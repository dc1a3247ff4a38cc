import type { Api } from '../../api/api.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import { messageOf } from '../../system/errors.ts';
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
import { faultIn, NO_SETTINGS, optionsFor, type SendSettings } from '../editor/send-settings.ts';
import { composerRecipients, findAgent } from './agent-refs.ts';
import type { AgentRef, Slice } from './state.ts';

export interface ComposerSlice {
  editor: Editor;
  /** The name of a file to load, while it is being typed. Keys go to it, and not to the message. */
  filePrompt: Editor | null;
  /** Fixed when the composer opens. */
  recipients: AgentRef[];
  /** They belong to the text in the editor, and go with it. */
  settings: SendSettings;
  forecast: Api['forecast'];
  getsPrefix: Api['getsPrefix'];
  /** Brings back the text that an earlier deck left, and chooses its recipients again, even if they have gone. */
  restoreUnsent(): void;
  compose(): void;
  edit(change: Edit): void;
  changeSettings(settings: SendSettings): void;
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

export function composerSlice(
  api: Pick<Api, 'home' | 'send' | 'forecast' | 'getsPrefix'>,
  clock: () => number,
): Slice<ComposerSlice> {
  const drafts = new DraftStore(api.home);
  let recallState = NO_RECALL;
  /** Those of the draft, while an earlier message is shown in its place. */
  let draftSettings = NO_SETTINGS;
  /** Sent, but not yet in the ledger: a crash now must not lose it. */
  const unrecorded = new Set<{ text: string; settings: SendSettings }>();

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
      const [sending] = unrecorded;
      const settings = sending?.settings ?? (setAside(recallState) ? draftSettings : get().settings);
      save(() =>
        drafts.saveUnsent({ text: texts.filter(Boolean).join('\n'), to: get().recipients, settings }),
      );
    }

    function setEditor(editor: Editor): void {
      const isChanged = textOf(editor) !== textOf(get().editor);
      const { settings } = get();
      // A command that was erased must not make a command of a path that is typed next.
      const isCommand = settings.slash && textOf(editor).startsWith('/');
      set({ editor, settings: isCommand === settings.slash ? settings : { ...settings, slash: false } });
      if (isChanged) saveUnsent();
    }

    async function sendText(keys: string[], text: string, marked: AgentRef[]): Promise<void> {
      const { settings } = get();
      const entry = { text, settings };
      unrecorded.add(entry);
      // Emptied before anything is awaited, so that a second Enter has nothing to send.
      const editor = { ...editorWith(setAside(recallState)), clipboard: get().editor.clipboard };
      const next = recallState.depth > 0 ? draftSettings : NO_SETTINGS;
      recallState = NO_RECALL;
      set({ marked: get().conversation ? marked : [], editor, settings: next });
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
        const receipts = await api.send(keys, text, { ...optionsFor(settings, clock()), onRecorded });
        const info = repeatNotice(receipts);
        if (info) get().inform(info);
      } catch (error) {
        // Put back in the composer, a text that is already in the ledger would be sent twice.
        if (!unrecorded.delete(entry))
          return get().notify(`Recorded, so do not send it again, but: ${messageOf(error)}`);
        setEditor(replace([text, textOf(get().editor)].filter(Boolean).join('\n'))(get().editor));
        set({ marked, settings });
        saveUnsent();
        get().notify(`Not sent: ${messageOf(error)}`);
      }
    }

    return {
      editor: EMPTY_EDITOR,
      filePrompt: null,
      recipients: [],
      settings: NO_SETTINGS,
      forecast: api.forecast,
      getsPrefix: api.getsPrefix,

      restoreUnsent() {
        const unsent = drafts.claimUnsent();
        if (!unsent) return;
        const { text, to, settings } = unsent;
        set({
          editor: editorWith(text),
          recipients: to,
          settings,
          selected: to[0] ?? null,
          marked: to.length > 1 ? to : [],
        });
        if (to.length > 0)
          get().inform(`The unsent text was written for ${to.map(({ name }) => name).join(', ')}.`);
      },

      compose() {
        const recipients = composerRecipients(get());
        if (recipients.length === 0) return;
        set({ focus: 'composer', recipients, filePrompt: null, planForm: null });
        saveUnsent();
      },

      edit(change) {
        const { editor, filePrompt, planForm, focus } = get();
        if (planForm && focus === 'composer') get().editPlanForm(change);
        else if (filePrompt && focus === 'composer') set({ filePrompt: change(filePrompt) });
        else setEditor(change(editor));
      },

      changeSettings(settings) {
        set({ settings });
        saveUnsent();
      },

      setClipboard: (clipboard) => set({ editor: { ...get().editor, clipboard } }),

      recallSent(by) {
        const step = recall(recallState, () => drafts.sent(), get().editor, by);
        if (!step) return;
        if (recallState.depth === 0) draftSettings = get().settings;
        recallState = step.recallState;
        set({ editor: step.editor, settings: recallState.depth === 0 ? draftSettings : NO_SETTINGS });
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
        const { editor, recipients, marked, settings, notify } = get();
        if (!textOf(editor).trim()) return;
        const fault = faultIn(settings, clock());
        if (fault) return notify(`Not sent. ${fault.text} Ctrl-T changes it.`);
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
