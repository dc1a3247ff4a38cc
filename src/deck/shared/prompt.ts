import { type Edit, type Editor, editorWith, inOneLine, replace, textOf } from '../editor/editor.ts';
import { type Viewport, viewport } from '../editor/wrapping.ts';
import { textWidth } from '../geometry.ts';
import type { PanelView } from '../text/panel.ts';
import type { Mode } from './mode.ts';
import { type Deck, goBack, openOver, type SharedState } from './slice.ts';

/** A question with a one-line answer. It stays open until Esc, or until `accept` moves the focus. */
interface Prompt {
  title: string;
  /** The answer that it starts with. */
  text: string;
  complete?(text: string): string;
  change?(text: string): void;
  accept(text: string): void;
  cancel?(): void;
}

export interface PromptState extends SharedState {
  /** The latest. It is open while it has the focus. */
  prompt?: Prompt & { editor: Editor };
}

type PromptDeck = Deck<PromptState>;

export function openPrompt(deck: PromptDeck, prompt: Prompt): void {
  deck.set({ prompt: { ...prompt, editor: editorWith(prompt.text) } });
  openOver(deck, 'prompt');
}

/** Asks one question after another, and then returns to the panel that had the focus. Esc drops them all. */
export function askEach(
  deck: PromptDeck,
  questions: Pick<Prompt, 'title' | 'text' | 'complete'>[],
  done: (answers: string[]) => unknown,
): void {
  function ask(answers: string[]): void {
    const question = questions[answers.length];
    if (question) openPrompt(deck, { ...question, accept: (text) => ask([...answers, text.trim()]) });
    else {
      goBack(deck);
      done(answers);
    }
  }
  ask([]);
}

export function editPrompt({ get, set }: PromptDeck, change: Edit): void {
  const { prompt } = get();
  if (!prompt) return;
  const editor = inOneLine(change)(prompt.editor);
  set({ prompt: { ...prompt, editor } });
  if (textOf(editor) !== textOf(prompt.editor)) prompt.change?.(textOf(editor));
}

function boxOf({ prompt, size }: PromptState): Viewport {
  return viewport((prompt?.editor ?? editorWith('')).buffer, { width: textWidth(size), height: 1 });
}

export function selectPrompt(state: PromptState): PanelView {
  return { title: state.prompt?.title ?? '', focused: true, lines: [[{ text: boxOf(state).rows[0] ?? '' }]] };
}

function accept({ get }: PromptDeck): void {
  const { prompt } = get();
  prompt?.accept(textOf(prompt.editor));
}

function complete(deck: PromptDeck): void {
  editPrompt(deck, (editor) => replace(deck.get().prompt?.complete?.(textOf(editor)) ?? '')(editor));
}

function cancel(deck: PromptDeck): void {
  goBack(deck);
  deck.get().prompt?.cancel?.();
}

export const PROMPT: Mode<PromptState> = {
  title: 'A one-line question',
  keys: [
    { keys: ['enter'], help: 'Accept', hint: 'accept', run: accept },
    {
      keys: ['tab'],
      help: 'Complete a path',
      hint: 'complete',
      when: ({ prompt }) => prompt?.complete !== undefined,
      run: complete,
    },
    { keys: ['ctrl-u'], help: 'Delete it all', hint: 'erase', run: (deck) => editPrompt(deck, replace('')) },
    { keys: ['esc'], help: 'Cancel', hint: 'cancel', run: cancel },
  ],
  isModal: true,
  cursor: (state) => boxOf(state).cursor,
};
