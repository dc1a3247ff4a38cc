import type { Api } from '../../api/api.ts';
import { MAX_TEXT_BYTES } from '../../delivery/message.ts';
import { editExternally } from '../../system/files/editor.ts';
import type { AgentRef } from '../agents/slice.ts';
import type { ConversationState } from '../conversation/slice.ts';
import { type Editor, EMPTY_EDITOR, editorWith, paste, replace, textOf } from '../editor/editor.ts';
import { openPrompt } from '../shared/prompt.ts';
import { attempt, type Deck, focusOn, goBack, orNotify } from '../shared/slice.ts';
import { completePath, loadFile } from './external.ts';
import { NO_RECALL, type Recall, setAside, stepRecall, unsentTexts } from './recall.ts';
import { claimUnsent, loadSent, saveUnsent } from './saved-texts.ts';
import { type Earlier, NO_SETTINGS, type SendSettings, type TextField } from './send-settings.ts';

/** The settings of a send, while they are being set. */
export interface ScheduleForm extends Record<TextField, Editor>, Pick<SendSettings, 'recover'> {
  after: Earlier[];
  /** A text field, `recover`, or the id of an earlier message. New receipts cannot move it to another. */
  cursor: string;
}

interface ComposerSlice extends Pick<Api, 'forecast' | 'getsPrefix'> {
  editor: Editor;
  /** While it is open, keys go to it, and not to the message. */
  form?: ScheduleForm;
  /** Fixed when the composer opens. */
  recipients: AgentRef[];
  /** They belong to the text in the editor, and go with it. */
  settings: SendSettings;
  recall: Recall;
  /** Those of the draft, while an earlier message is shown in its place. */
  draftSettings: SendSettings;
  /** Sent, but not yet in the ledger: a crash now must not lose them. */
  unrecorded: { text: string; settings: SendSettings }[];
}

export type ComposerState = ComposerSlice & ConversationState;
export type ComposerDeck = Deck<ComposerState>;

export function composerSlice({ forecast, getsPrefix }: Api): ComposerSlice {
  const settings = { settings: NO_SETTINGS, draftSettings: NO_SETTINGS };
  return {
    forecast,
    getsPrefix,
    editor: EMPTY_EDITOR,
    recipients: [],
    recall: NO_RECALL,
    unrecorded: [],
    ...settings,
  };
}

/** Who the composer writes to, or would if it were opened now. */
export function recipientsOf({
  focus,
  recipients,
  marked,
  selected,
  conversation,
}: ComposerState): AgentRef[] {
  if (conversation) return [conversation.agent];
  if (focus === 'composer') return recipients;
  return marked.length > 0 || !selected ? marked : [selected];
}

export function save(deck: Deck, write: (home: string) => void): void {
  orNotify(deck, 'The text cannot be saved for next time', () => write(deck.api.home));
}

/** Makes a change, and saves what a crash would then lose. */
export function setAndSave(deck: ComposerDeck, change: Partial<ComposerState>): void {
  deck.set(change);
  const { unrecorded, recall, editor, recipients, settings: current, draftSettings } = deck.get();
  const texts = [...unrecorded.map(({ text }) => text), ...unsentTexts(recall, editor)];
  const settings = unrecorded[0]?.settings ?? (setAside(recall) ? draftSettings : current);
  save(deck, (home) =>
    saveUnsent(home, { text: texts.filter(Boolean).join('\n'), to: recipients, settings }),
  );
}

export function setEditor(deck: ComposerDeck, editor: Editor): void {
  const { settings, editor: before } = deck.get();
  // A command that was erased must not make a command of a path that is typed next.
  const slash = settings.slash && textOf(editor).startsWith('/');
  if (textOf(editor) === textOf(before)) deck.set({ editor });
  else setAndSave(deck, { editor, settings: { ...settings, slash } });
}

/** Brings back the text that an earlier deck left, and chooses its recipients again, even if they have gone. */
export function restoreUnsent({ set, api }: ComposerDeck): void {
  const unsent = claimUnsent(api.home);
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
    set({ info: `The unsent text was written for ${to.map(({ name }) => name).join(', ')}.` });
}

export function compose(deck: ComposerDeck): void {
  const recipients = recipientsOf(deck.get());
  if (recipients.length > 0) setAndSave(deck, { focus: 'composer', recipients, form: undefined });
}

export function closeComposer(deck: ComposerDeck): void {
  focusOn(deck, deck.get().conversation ? 'conversation' : 'agents');
}

export function recallSent(deck: ComposerDeck, by: 1 | -1): void {
  const state = deck.get();
  const next = stepRecall(state.recall, () => loadSent(deck.api.home), state.editor, by);
  if (!next) return;
  const draftSettings = state.recall.depth === 0 ? state.settings : state.draftSettings;
  setAndSave(deck, {
    ...next,
    draftSettings,
    settings: next.recall.depth === 0 ? draftSettings : NO_SETTINGS,
  });
}

export function editElsewhere(deck: ComposerDeck): Promise<void> {
  return attempt(deck, 'Not edited', async () => {
    const text = await deck.controls.handOver(() =>
      editExternally(textOf(deck.get().editor), MAX_TEXT_BYTES),
    );
    setEditor(deck, replace(text)(deck.get().editor));
    return null;
  });
}

export function askForFile(deck: ComposerDeck): void {
  async function insert(path: string): Promise<null> {
    const { prompt } = deck.get();
    const text = await loadFile(path);
    // A second Enter, or an Esc, came first.
    if (deck.get().focus !== 'prompt' || deck.get().prompt !== prompt) return null;
    goBack(deck);
    setEditor(deck, paste(text)(deck.get().editor));
    return null;
  }
  const accept = (path: string): unknown => attempt(deck, 'Not inserted', () => insert(path));
  openPrompt(deck, { title: 'Insert a file', text: '', complete: completePath, accept });
}
