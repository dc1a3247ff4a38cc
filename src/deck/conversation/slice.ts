import { type Exchange, mergeConversation } from '../../delivery/conversation.ts';
import { oneLine } from '../../system/text.ts';
import { type AgentRef, type AgentsState, agentOf } from '../agents/slice.ts';
import type { Size } from '../geometry.ts';
import type { Focus } from '../layout.ts';
import { receiptsOf, withBriefs } from '../mail/slice.ts';
import { causeOf, type Deck, roomIn } from '../shared/slice.ts';
import type { PagePosition } from '../text/pager.ts';
import { countMatches, type Match } from './search.ts';
import { type Section, samePlace, sectionsOf } from './sections.ts';

export interface OpenConversation {
  agent: AgentRef;
  /** Where Esc leads. */
  from: Focus;
  /** From the ledger. */
  messages: Exchange[];
  /** From the agent itself, which takes longer. */
  turns: Exchange[];
  /** The latest request for `turns`. The result of an earlier one is dropped. */
  request?: symbol;
  sections: Section[];
  isCut: boolean;
  isLoading: boolean;
  /** Why a part of it cannot be read. */
  trouble: string | null;
  /** At `latest` and `end` the view follows what is added. At a position it stays, for a reader. */
  top: PagePosition | 'latest' | 'end';
  search: { query: string; match: Match | null; count: string };
}

export interface ConversationState extends AgentsState {
  conversation: OpenConversation | null;
}

export type ConversationDeck = Deck<ConversationState>;

/** It stays open above the composer and the search box, and behind the help. */
const KEEPS_IT_OPEN: Focus[] = ['conversation', 'composer', 'prompt', 'help'];

export function updateConversation(
  { get, set }: ConversationDeck,
  change: (open: OpenConversation, room: Size) => Partial<OpenConversation>,
): void {
  const { conversation } = get();
  if (conversation)
    set({ conversation: { ...conversation, ...change(conversation, roomIn(get(), 'conversation')) } });
}

function withExchanges(open: OpenConversation, change: Partial<OpenConversation>): Partial<OpenConversation> {
  const { messages, turns, top, search } = { ...open, ...change };
  const sections = sectionsOf(mergeConversation(messages, turns), open.sections);
  const moved = (position: PagePosition): PagePosition => samePlace(position, open.sections, sections);
  const match = search.match && { ...search.match, block: moved({ ...search.match, row: 0 }).block };
  return {
    ...change,
    sections,
    top: typeof top === 'object' ? moved(top) : top,
    search: { ...search, match, count: countMatches(sections, search.query, match) },
  };
}

function readMessages(deck: ConversationDeck): void {
  updateConversation(deck, (open) => {
    try {
      const { exchanges, isCut } = deck.api.conversation(
        agentOf(deck.get(), open.agent) ?? open.agent,
        open.messages,
      );
      const receipts = receiptsOf(deck.get());
      const messages = exchanges.map((each) => ({
        ...each,
        detail: each.outcome || !each.detail ? each.detail : withBriefs(each.detail, receipts),
      }));
      return withExchanges(open, { messages, isCut });
    } catch (error) {
      return { trouble: `the ledger cannot be read: ${oneLine(causeOf(error))}` };
    }
  });
}

async function readTurns(deck: ConversationDeck, ref: AgentRef): Promise<void> {
  const request = Symbol();
  updateConversation(deck, () => ({ request }));
  const agent = agentOf(deck.get(), ref);
  let change: Partial<OpenConversation> = {};
  try {
    // What was read of an agent stays when it exits.
    if (agent && agent.state !== 'exited')
      change = { turns: await deck.api.recentTurns(agent), trouble: null };
  } catch (error) {
    change = { trouble: `its latest turns cannot be read: ${oneLine(causeOf(error))}` };
  }
  if (deck.get().conversation?.request !== request) return;
  updateConversation(deck, (open) => withExchanges(open, { ...change, isLoading: false }));
}

export function openConversation(deck: ConversationDeck, agent: AgentRef | null): void {
  if (!agent) return;
  const empty = { messages: [], turns: [], sections: [], isCut: false, trouble: null };
  const search = { query: '', match: null, count: '' };
  deck.set({
    focus: 'conversation',
    conversation: { ...empty, agent, from: deck.get().focus, isLoading: true, top: 'latest', search },
  });
  readMessages(deck);
  void readTurns(deck, agent);
}

/** Changes whenever the agent may have begun or ended a turn. */
function turnStamp(state: AgentsState, ref: AgentRef): string {
  const agent = agentOf(state, ref);
  return JSON.stringify(agent, ['state', 'lastTurn', 'lastTurnAt', 'task', 'answerPreview']);
}

/** Changes with the agent's own mail, so that a busy fleet does not have a long conversation read again. */
function mailStamp(state: AgentsState, { key, name }: AgentRef): string {
  const own = receiptsOf(state).filter(({ agent, to }) => agent === key || to === name);
  return JSON.stringify(own, ['id', 'status', 'detail', 'outcome', 'outcomeDetail', 'waitsFor', 'stall']);
}

export function followConversation(deck: ConversationDeck, before: ConversationState): void {
  const state = deck.get();
  const agent = state.conversation?.agent;
  if (agent && !KEEPS_IT_OPEN.includes(state.focus)) deck.set({ conversation: null });
  else if (agent && state.overview !== before.overview) {
    if (mailStamp(state, agent) !== mailStamp(before, agent)) readMessages(deck);
    if (turnStamp(state, agent) !== turnStamp(before, agent)) void readTurns(deck, agent);
  }
}
