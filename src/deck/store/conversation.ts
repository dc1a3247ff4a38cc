import type { Api } from '../../api/api.ts';
import { type Exchange, mergeConversation } from '../../delivery/conversation.ts';
import { oneLine, stripControls } from '../../system/ansi/plain.ts';
import { messageOf } from '../../system/errors.ts';
import { countMatches, type Match, nextMatch } from '../conversation/search.ts';
import { type Section, samePlace, sectionsOf } from '../conversation/sections.ts';
import type { Size } from '../geometry.ts';
import type { Focus } from '../layout.ts';
import { answerInView, conversationPages, topOf, wrappedBlock } from '../select/conversation.ts';
import { roomIn } from '../select/layout.ts';
import { type PagePosition, scroll } from '../text/pager.ts';
import { findAgent, refOf } from './agent-refs.ts';
import type { AgentRef, DeckState, Slice } from './state.ts';

type Copy = (text: string) => Promise<void>;

export interface OpenConversation {
  agent: AgentRef;
  /** From the ledger. */
  messages: Exchange[];
  /** From the agent itself, which takes longer. */
  turns: Exchange[];
  sections: Section[];
  isCut: boolean;
  isLoading: boolean;
  /** Why a part of it cannot be read. */
  trouble: string | null;
  /** At `latest` and `end` the view follows what is added. At a position it stays, for a reader. */
  top: PagePosition | 'latest' | 'end';
  search: { query: string; match: Match | null; count: string };
}

export interface ConversationSlice {
  conversation: OpenConversation | null;
  openConversation(agent: AgentRef): void;
  scrollConversation(by: number): void;
  showLatest(): void;
  searchConversation(query: string): void;
  stepMatch(by: 1 | -1): void;
  copyAnswerInView(copy: Copy): Promise<void>;
  copyLastReply(agent: AgentRef, copy: Copy): Promise<void>;
}

const NO_SEARCH = { query: '', match: null, count: '' };
/** It stays open above the composer and the search box. */
const KEEPS_IT_OPEN: Focus[] = ['conversation', 'composer', 'prompt'];

/** Changes whenever the agent may have begun or ended a turn. */
function turnStamp(state: DeckState, ref: AgentRef): string {
  const agent = findAgent(state, ref);
  return JSON.stringify([
    agent?.state,
    agent?.lastTurn,
    agent?.lastTurnAt,
    agent?.task,
    agent?.answerPreview,
  ]);
}

/** Changes with the agent's own mail, so that a busy fleet does not have a long conversation read again. */
function mailStamp({ overview }: DeckState, { key, name }: AgentRef): string {
  const own = overview?.receipts.filter(({ agent, to }) => agent === key || to === name) ?? [];
  return own
    .map(({ id, status, detail, outcome, outcomeDetail }) => [id, status, detail, outcome, outcomeDetail])
    .join();
}

function withExchanges(open: OpenConversation, change: Partial<OpenConversation>): OpenConversation {
  const { messages, turns, top, search } = { ...open, ...change };
  const sections = sectionsOf(mergeConversation(messages, turns), open.sections);
  const moved = (position: PagePosition): PagePosition => samePlace(position, open.sections, sections);
  const match = search.match && { ...search.match, block: moved({ ...search.match, row: 0 }).block };
  return {
    ...open,
    ...change,
    sections,
    top: typeof top === 'object' ? moved(top) : top,
    search: { ...search, match, count: countMatches(sections, search.query, match) },
  };
}

/** Makes this the current match, and brings it to the middle of the view. */
function atMatch(open: OpenConversation, query: string, match: Match | null, room: Size): OpenConversation {
  const { sections } = open;
  const search = { query, match, count: countMatches(sections, query, match) };
  if (!match) return { ...open, search };
  let end = 0;
  const row = wrappedBlock(sections, match.block, room).findIndex(({ length }) => {
    end += length;
    return end > match.offset;
  });
  const half = Math.floor((room.height - 1) / 2);
  const top = scroll(conversationPages(sections, room), { block: match.block, row }, -half, 1);
  return { ...open, search, top };
}

export function conversationSlice(
  api: Pick<Api, 'conversation' | 'recentTurns' | 'lastReply'>,
): Slice<ConversationSlice> {
  return (set, get, store) => {
    let lastAsked = 0;

    function update(change: (open: OpenConversation, room: Size) => OpenConversation): void {
      const { conversation } = get();
      if (conversation) set({ conversation: change(conversation, roomIn(get(), 'conversation')) });
    }

    function readMessages(): void {
      update((open) => {
        try {
          const { exchanges, isCut } = api.conversation(
            findAgent(get(), open.agent) ?? open.agent,
            open.messages,
          );
          return withExchanges(open, { messages: exchanges, isCut });
        } catch (error) {
          return { ...open, trouble: `the ledger cannot be read: ${oneLine(messageOf(error))}` };
        }
      });
    }

    async function readTurns(ref: AgentRef): Promise<void> {
      const asked = ++lastAsked;
      const agent = findAgent(get(), ref);
      let change: Partial<OpenConversation> = {};
      try {
        // What was read of an agent stays when it exits.
        if (agent && agent.state !== 'exited')
          change = { turns: await api.recentTurns(agent), trouble: null };
      } catch (error) {
        change = { trouble: `its latest turn cannot be read: ${oneLine(messageOf(error))}` };
      }
      if (asked === lastAsked) update((open) => withExchanges(open, { ...change, isLoading: false }));
    }

    store.subscribe((state, before) => {
      const { conversation, focus, overview } = state;
      if (!conversation) return;
      if (!KEEPS_IT_OPEN.includes(focus)) return set({ conversation: null });
      const { agent } = conversation;
      if (overview === before.overview) return;
      if (mailStamp(state, agent) !== mailStamp(before, agent)) readMessages();
      if (turnStamp(state, agent) !== turnStamp(before, agent)) void readTurns(agent);
    });

    return {
      conversation: null,

      openConversation(ref) {
        const agent = refOf(ref);
        const empty = { messages: [], turns: [], sections: [], isCut: false, trouble: null };
        set({
          focus: 'conversation',
          conversation: { ...empty, agent, isLoading: true, top: 'latest', search: NO_SEARCH },
        });
        readMessages();
        void readTurns(agent);
      },

      scrollConversation: (by) =>
        update((open, room) => {
          const pages = conversationPages(open.sections, room);
          const top = scroll(pages, topOf(open, room), by, room.height);
          const next = scroll(pages, top, 1, room.height);
          return { ...open, top: next.block === top.block && next.row === top.row ? 'end' : top };
        }),

      showLatest: () => update((open) => ({ ...open, top: 'latest' })),

      searchConversation: (query) =>
        update((open, room) => {
          const { block } = open.search.match ?? topOf(open, room);
          const find = (by: 1 | -1): Match | undefined =>
            nextMatch(open.sections, query, { block, offset: -1 }, by);
          return atMatch(open, query, find(1) ?? find(-1) ?? null, room);
        }),

      stepMatch: (by) =>
        update((open, room) => {
          const { query, match } = open.search;
          const find = (from: Match): Match | undefined => nextMatch(open.sections, query, from, by);
          const here = match ?? { block: topOf(open, room).block, offset: -1 };
          const otherEnd = { block: by > 0 ? 0 : Number.MAX_SAFE_INTEGER, offset: -1 };
          return atMatch(open, query, find(here) ?? find(otherEnd) ?? null, room);
        }),

      copyAnswerInView: (copy) =>
        get().attempt('Not copied', async () => {
          const { conversation } = get();
          const answer = conversation && answerInView(conversation, roomIn(get(), 'conversation'));
          if (!answer) return 'There is no answer to copy.';
          await copy(stripControls(answer.text));
          const brief = oneLine(answer.exchange.text.slice(0, 200));
          const start = brief.replace(/^(.{40}).+/u, '$1…');
          return start ? `Copied the answer to "${start}".` : 'Copied the latest answer.';
        }),

      copyLastReply: ({ key, name }, copy) =>
        get().attempt('Not copied', async () => {
          const answer = await api.lastReply(key);
          if (!answer) return `${name} has no answer to show.`;
          await copy(stripControls(answer.text));
          return `Copied the answer of ${name}.`;
        }),
    };
  };
}
