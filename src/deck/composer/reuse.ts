import type { Receipt } from '../../delivery/receipt.ts';
import type { Agent } from '../../fleet/agent.ts';
import { select } from '../agents/actions.ts';
import { onSelected } from '../agents/keys.ts';
import { type AgentRef, agentOf, agentsOf } from '../agents/slice.ts';
import { sectionInView } from '../conversation/view.ts';
import { editorWith } from '../editor/editor.ts';
import { onReceipt } from '../mail/keys.ts';
import type { MailState } from '../mail/slice.ts';
import type { Binding } from '../shared/mode.ts';
import { attempt, backToList, type Deck } from '../shared/slice.ts';
import { withOffered } from './recall.ts';
import { NO_SETTINGS } from './send-settings.ts';
import { type ComposerDeck, type ComposerState, compose, setAndSave } from './slice.ts';

// Forwarding an answer, and sending a message again. Both only fill the composer: Enter sends.

const AGAIN = { keys: ['s'], hint: 'send again', ignoredInText: true };
const FORWARD = { keys: ['f'], hint: 'forward', ignoredInText: true };

/** A draft is set aside, as for Up, and is back after the send or on Down. */
function offer(deck: ComposerDeck, text: string, cursor: 'start' | 'end', settings = NO_SETTINGS): void {
  const { recall, editor, draftSettings, settings: current } = deck.get();
  const { buffer, ...fresh } = editorWith(text);
  setAndSave(deck, {
    recall: withOffered(recall, editor, buffer.text),
    editor: {
      ...fresh,
      buffer: cursor === 'start' ? { ...buffer, cursor: 0 } : buffer,
      clipboard: editor.clipboard,
    },
    draftSettings: recall.depth === 0 ? current : draftSettings,
    settings,
  });
}

/** Its times are past, and are left out. Its check and its recovery stay. */
function sendAgain(deck: ComposerDeck, to: AgentRef, text: string, receipt: Receipt | null): void {
  const isSuccessor = ({ name, state }: Agent): boolean => name === to.name && state !== 'exited';
  const same = agentOf(deck.get(), to);
  select(deck, same && same.state !== 'exited' ? same : (agentsOf(deck.get()).find(isSuccessor) ?? to));
  offer(deck, text, 'end', {
    ...NO_SETTINGS,
    check: receipt?.check ?? '',
    recover: receipt?.recover || null,
  });
  if (!deck.get().conversation) deck.set({ marked: [] });
  compose(deck);
}

/** The recipients are chosen in the list, as for any message. The cursor waits above the answer, for a note. */
function forward(deck: ComposerDeck, from: string, answer: string | undefined): string {
  if (!answer?.trim()) return `${from} has no answer to forward.`;
  offer(deck, `\n\nForwarded from ${from}:\n\n${answer}`, 'start');
  backToList(deck);
  return 'Select or mark who gets this answer. Then press Enter, and add a note.';
}

export const FORWARD_LAST_ANSWER: Binding<ComposerState> = {
  keys: ['f'],
  help: 'Forward its last answer',
  ignoredInText: true,
  run: onSelected<ComposerState>((deck, { key, name }) =>
    attempt(deck, 'Not forwarded', async () => {
      const answer = await deck.api.lastReply(key);
      // A host may take seconds, and the operator may by then be writing something else.
      return deck.get().focus === 'agents' ? forward(deck, name, answer?.text) : null;
    }),
  ),
};

type ReuseState = ComposerState & MailState;

export const REUSE_RECEIPT: Binding<ReuseState>[] = [
  {
    ...FORWARD,
    help: 'Forward its answer',
    ...onReceipt(
      (deck: Deck<ReuseState>, { id, to }) =>
        attempt(deck, 'Not forwarded', async () => forward(deck, to, deck.api.inspect(id).answer)),
      ({ outcome }) => outcome === 'answered',
    ),
  },
  {
    ...AGAIN,
    help: 'Put it in the composer, to send again',
    ...onReceipt((deck: Deck<ReuseState>, receipt) =>
      attempt(deck, 'It cannot be read', async () => {
        sendAgain(deck, { key: receipt.agent, name: receipt.to }, deck.api.inspect(receipt.id).text, receipt);
        return null;
      }),
    ),
  },
];

export const REUSE_IN_VIEW: Binding<ComposerState>[] = [
  {
    ...FORWARD,
    help: 'Forward the answer that c would copy',
    run(deck) {
      const state = deck.get();
      deck.set({
        info: forward(deck, state.conversation?.agent.name ?? '', sectionInView(state, 'answer')?.text),
      });
    },
  },
  {
    ...AGAIN,
    help: 'Send again the latest message or, after scrolling, the first in view',
    run(deck) {
      const [agent, brief] = [deck.get().conversation?.agent, sectionInView(deck.get(), 'brief')];
      if (agent && brief) sendAgain(deck, agent, brief.text, brief.exchange.receipt);
    },
  },
];
