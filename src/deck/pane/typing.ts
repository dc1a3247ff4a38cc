import type { Api } from '../../api/api.ts';
import type { Agent } from '../../fleet/agent.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { select } from '../agents/actions.ts';
import { waitsForAnswer } from '../agents/attention.ts';
import { selectedAgent } from '../agents/slice.ts';
import { objectionToTyping } from '../dialog/guard.ts';
import { afterQuiet, type DialogState } from '../dialog/slice.ts';
import type { Mode } from '../shared/mode.ts';
import { backToList, causeOf, type Deck, focusOn, notify } from '../shared/slice.ts';
import type { Input } from '../terminal/input.ts';
import type { Line } from '../text/line.ts';
import { scrollScreen } from './screen.ts';

/** Typing goes to the selected agent. Nothing moves the selection meanwhile. */
export interface TypingState extends DialogState {
  typingAtDialog?: boolean;
  ignoreKeysUntil?: number;
}

type TypingDeck = Deck<TypingState>;

export const LEAVE_TYPING = 'ctrl-]';
/** A pause this long shows that the operator has stopped typing, and looked up. */
const PAUSE_MS = 700;
/** Not `unknown` or `scrolled`, which a dialog can be while it is redrawn or read. */
const PAST_DIALOG = ['idle', 'busy', 'draft'];

export function startTyping(deck: TypingDeck, agent: Agent): void {
  function start(): void {
    deck.set({ typingAtDialog: waitsForAnswer(agent) });
    select(deck, agent);
    focusOn(deck, 'typing');
  }
  if (waitsForAnswer(agent)) afterQuiet(deck, 't', objectionToTyping, start);
  else start();
}

export function passToPane(deck: TypingDeck, input: Exclude<Input, { type: 'mouse' }>): void {
  function pass(typed: Parameters<Api['typeThrough']>[1]): void {
    const key = deck.get().selected?.key;
    if (key) deck.api.typeThrough(key, typed).catch((error) => notify(deck, `Not typed: ${causeOf(error)}`));
  }
  if (input.type !== 'key') pass(input.type === 'text' ? { bytes: input.text } : { paste: input.text });
  else if (input.name !== `alt-${LEAVE_TYPING}`) pass({ bytes: input.bytes });
  else {
    // Esc for the pane, followed so quickly by Ctrl-] that the two arrived as one Alt key.
    pass({ bytes: '\x1b' });
    backToList(deck);
  }
}

/** Returns to the list if the agent has gone, or if the dialog that typing began at has closed. */
export function stopTypingIfDone(deck: TypingDeck): void {
  const { focus, selected, typingAtDialog } = deck.get();
  if (focus !== 'typing') return;
  const agent = selectedAgent(deck.get());
  const hasGone = !agent || agent.state === 'exited';
  if (!hasGone && !(typingAtDialog && PAST_DIALOG.includes(agent.state))) return;
  deck.set({ focus: 'agents', notice: null, ignoreKeysUntil: deck.clock() + PAUSE_MS });
  if (hasGone) notify(deck, `${selected?.name} has gone. The keys are the deck's again.`);
  else
    deck.set({
      info: `The dialog of ${agent.name} has closed. After a pause, the keys are the deck's again.`,
    });
}

/** True for keys that were meant for the pane, and came after typing stopped: their `q` must not quit the deck. */
export function ignoreLateKey({ get, set, clock }: TypingDeck): boolean {
  if (clock() >= (get().ignoreKeysUntil ?? 0)) return false;
  set({ ignoreKeysUntil: clock() + PAUSE_MS });
  return true;
}

/** Shown while keys go to a pane. It is padded because Ink can invert text, but not a box. */
export function bannerLines(state: TypingState): Line[] {
  const { width } = state.size;
  const brief = ` Your keys go to ${(selectedAgent(state) ?? state.selected)?.name}`;
  const full = `${brief}, Enter, Esc and Ctrl-C too. Ctrl-] leaves.`;
  const words = widthOf(full) <= width ? full : brief;
  return [[{ text: words + ' '.repeat(Math.max(width - widthOf(words), 0)), bold: true, inverse: true }]];
}

export const TYPING: Mode<TypingState> = {
  title: 'Typing in a pane',
  keys: [
    {
      keys: [LEAVE_TYPING],
      help: 'Back. Every other key goes to the pane',
      hint: 'back to the deck',
      run: backToList,
    },
  ],
  click: backToList,
  wheel: scrollScreen,
  isModal: true,
};
