import { widthOf } from '../../system/ansi/width.ts';
import { textWidth } from '../geometry.ts';
import { graphemeAfter, graphemeBefore } from '../text/graphemes.ts';
import type { PanelView } from '../text/panel.ts';
import type { Mode } from './mode.ts';
import { type Deck, goBack, openOver, type SharedState } from './slice.ts';

/** A question with a one-line answer. `accept` and `cancel` close it, by moving the focus. */
interface Prompt {
  title: string;
  text: string;
  change?(text: string): void;
  accept(text: string): void;
  cancel(): void;
}

export interface PromptState extends SharedState {
  /** The latest. It is open while it has the focus. */
  prompt?: Prompt;
}

export function openPrompt(deck: Deck<PromptState>, prompt: Prompt): void {
  deck.set({ prompt });
  openOver(deck, 'prompt');
}

/** Asks one question after another, and then returns to the panel that had the focus. Esc drops them all. */
export function askEach(
  deck: Deck<PromptState>,
  questions: Pick<Prompt, 'title' | 'text'>[],
  done: (answers: string[]) => unknown,
): void {
  const close = (): void => goBack(deck);
  function ask(answers: string[]): void {
    const question = questions[answers.length];
    if (question)
      openPrompt(deck, { ...question, accept: (text) => ask([...answers, text.trim()]), cancel: close });
    else {
      close();
      done(answers);
    }
  }
  ask([]);
}

export function editPrompt({ get, set }: Deck<PromptState>, change: (text: string) => string): void {
  const { prompt } = get();
  if (!prompt) return;
  const text = change(prompt.text);
  set({ prompt: { ...prompt, text } });
  prompt.change?.(text);
}

/** As much of the end of the answer as fits, since that is where the cursor is. */
function promptTail({ prompt, size }: PromptState): string {
  let tail = (prompt?.text ?? '').slice(-4 * size.width);
  while (widthOf(tail) > textWidth(size)) tail = tail.slice(graphemeAfter(tail, 0).length);
  return tail;
}

export function selectPrompt(state: PromptState): PanelView {
  return { title: state.prompt?.title ?? '', focused: true, lines: [[{ text: promptTail(state) }]] };
}

function withoutLast(text: string): string {
  return text.slice(0, text.length - graphemeBefore(text, text.length).length);
}

function accept({ get }: Deck<PromptState>): void {
  const { prompt } = get();
  prompt?.accept(prompt.text);
}

export const PROMPT: Mode<PromptState> = {
  title: 'A one-line question',
  keys: [
    { keys: ['enter'], help: 'Accept', hint: 'accept', run: accept },
    { keys: ['backspace'], help: 'Delete back', run: (deck) => editPrompt(deck, withoutLast) },
    {
      keys: ['ctrl-u', 'ctrl-w'],
      help: 'Delete it all',
      hint: 'erase',
      run: (deck) => editPrompt(deck, () => ''),
    },
    { keys: ['esc'], help: 'Cancel', hint: 'cancel', run: ({ get }) => get().prompt?.cancel() },
  ],
  isModal: true,
  cursor: (state) => ({ x: widthOf(promptTail(state)), y: 0 }),
};
