import type { Desk } from '../../delivery/desk.ts';
import { messageOf } from '../../errors.ts';
import { bufferOf, type Edit, type Editor, EMPTY_EDITOR, paste } from '../editor/editor.ts';
import { addressees, findAgent } from './choices.ts';
import type { Choice, Slice } from './state.ts';

export interface ComposerSlice {
  editor: Editor;
  /** Fixed when the composer opens. */
  recipients: Choice[];
  compose(): void;
  edit(change: Edit): void;
  send(): Promise<void>;
}

/** The unsent text again, followed by whatever has been typed since. */
function restore(unsent: Editor, since: Editor): Editor {
  const { text } = bufferOf(since);
  return text ? paste(`${bufferOf(unsent).text}\n${text}`)(EMPTY_EDITOR) : unsent;
}

export function composerSlice(desk: Pick<Desk, 'send'>): Slice<ComposerSlice> {
  return (set, get) => ({
    editor: EMPTY_EDITOR,
    recipients: [],

    compose() {
      const recipients = addressees(get());
      if (recipients.length > 0) set({ focus: 'composer', recipients });
    },

    edit: (change) => set({ editor: change(get().editor) }),

    async send() {
      const { editor, recipients, marked, notify } = get();
      const { text } = bufferOf(editor);
      if (!text.trim()) return;
      const gone = recipients.filter((recipient) => !findAgent(get(), recipient));
      if (gone.length > 0) {
        const names = gone.map(({ name }) => name).join(', ');
        return notify(
          `Not sent: ${names} ${gone.length > 1 ? 'have' : 'has'} gone. Press Esc and choose again.`,
        );
      }

      // Emptied before anything is awaited, so that a second Enter has nothing to send.
      set({ editor: EMPTY_EDITOR, marked: [] });
      let recorded = false;
      try {
        const keys = recipients.map(({ key }) => key);
        await desk.send(keys, text, () => {
          recorded = true;
        });
      } catch (error) {
        // Handing back a recorded text would invite a second copy.
        if (recorded) return notify(`Recorded, so do not send it again, but: ${messageOf(error)}`);
        set({ editor: restore(editor, get().editor), marked, notice: `Not sent: ${messageOf(error)}` });
      }
    },
  });
}
