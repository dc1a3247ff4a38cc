import type { Agent } from '../../fleet/agent.ts';
import { oneLine, stripControls } from '../../system/text.ts';
import { onSelected } from '../agents/keys.ts';
import type { Size } from '../geometry.ts';
import { type Binding, type Mode, movement, only, ROWS_PER_NOTCH } from '../shared/mode.ts';
import { openPrompt } from '../shared/prompt.ts';
import { attempt, focusOn } from '../shared/slice.ts';
import { scroll } from '../text/pager.ts';
import { countMatches, type Match, nextMatch } from './search.ts';
import {
  type ConversationDeck,
  type ConversationState,
  type OpenConversation,
  openConversation,
  updateConversation,
} from './slice.ts';
import { conversationPages, sectionInView, sourceRows, topOf } from './view.ts';

export function scrollConversation(deck: ConversationDeck, by: number): void {
  updateConversation(deck, (open, room) => {
    const pages = conversationPages(open.sections, open.search, room);
    const top = scroll(pages, topOf(open, room), by, room.height);
    const next = scroll(pages, top, 1, room.height);
    return { top: next.block === top.block && next.row === top.row ? 'end' : top };
  });
}

/** Makes this the current match, and brings it to the middle of the view. */
function atMatch(
  { sections }: OpenConversation,
  query: string,
  match: Match | null,
  room: Size,
): Partial<OpenConversation> {
  const search = { query, match, count: countMatches(sections, query, match) };
  if (!match) return { search };
  const pages = conversationPages(sections, search, room);
  let end = 0;
  const row = sourceRows(sections, match.block, room).findIndex(({ length }) => {
    end += length;
    return end > match.offset;
  });
  const half = Math.floor((room.height - 1) / 2);
  return { search, top: scroll(pages, { block: match.block, row }, -half, 1) };
}

function search(deck: ConversationDeck, query: string): void {
  updateConversation(deck, (open, room) => {
    const { block } = open.search.match ?? topOf(open, room);
    const find = (by: 1 | -1): Match | undefined =>
      nextMatch(open.sections, query, { block, offset: -1 }, by);
    return atMatch(open, query, find(1) ?? find(-1) ?? null, room);
  });
}

function stepMatch(deck: ConversationDeck, by: 1 | -1): void {
  updateConversation(deck, (open, room) => {
    const { query, match } = open.search;
    const find = (from: Match): Match | undefined => nextMatch(open.sections, query, from, by);
    const here = match ?? { block: topOf(open, room).block, offset: -1 };
    const otherEnd = { block: by > 0 ? 0 : Number.MAX_SAFE_INTEGER, offset: -1 };
    return atMatch(open, query, find(here) ?? find(otherEnd) ?? null, room);
  });
}

function askSearch(deck: ConversationDeck): void {
  openPrompt(deck, {
    title: 'Search the conversation',
    text: '',
    change: (query) => search(deck, query),
    accept: () => focusOn(deck, 'conversation'),
    cancel: () => search(deck, ''),
  });
  search(deck, '');
}

function copyAnswerInView(deck: ConversationDeck): Promise<void> {
  return attempt(deck, 'Not copied', async () => {
    const answer = sectionInView(deck.get(), 'answer');
    if (!answer) return 'There is no answer to copy.';
    await deck.controls.copy(stripControls(answer.text));
    const start = oneLine(answer.exchange.text.slice(0, 200)).replace(/^(.{40}).+/u, '$1…');
    return start ? `Copied the answer to "${start}".` : 'Copied the latest answer.';
  });
}

function copyLastAnswer(deck: ConversationDeck, { key, name }: Agent): Promise<void> {
  return attempt(deck, 'Not copied', async () => {
    const answer = await deck.api.lastReply(key);
    if (!answer) return `${name} has no answer to show.`;
    await deck.controls.copy(stripControls(answer.text));
    return `Copied the answer of ${name}.`;
  });
}

const isSearching = ({ conversation }: ConversationState): boolean => Boolean(conversation?.search.query);

export const OPEN_CONVERSATION: Binding<ConversationState> = {
  keys: ['v'],
  help: 'View its conversation',
  hint: 'conversation',
  run: (deck) => openConversation(deck, deck.get().selected),
};

export const COPY_LAST_ANSWER: Binding<ConversationState> = {
  keys: ['c'],
  help: 'Copy its last answer',
  ignoredInText: true,
  run: onSelected(copyLastAnswer),
};

export const CONVERSATION: Mode<ConversationState> = {
  title: 'A conversation',
  keys: [
    ...movement('conversation', 'scroll', scrollConversation),
    { keys: ['/'], help: 'Search', hint: 'search', run: askSearch },
    ...only(isSearching, [
      {
        keys: ['n'],
        help: 'Next match',
        hint: () => ['n N', 'next, previous'],
        run: (deck) => stepMatch(deck, 1),
      },
      { keys: ['N'], help: 'Previous match', run: (deck) => stepMatch(deck, -1) },
    ]),
    {
      keys: ['c'],
      help: 'Copy the latest answer or, after scrolling, the first in view',
      hint: 'copy',
      ignoredInText: true,
      run: copyAnswerInView,
    },
    {
      keys: ['esc'],
      help: 'End the search',
      hint: 'end search',
      when: isSearching,
      run: (deck) => search(deck, ''),
    },
    {
      keys: ['esc', 'v', 'q'],
      help: 'Back',
      hint: 'back',
      suggested: (state) => !isSearching(state),
      run: (deck) => focusOn(deck, deck.get().conversation?.from ?? 'agents'),
    },
  ],
  click: (deck) => focusOn(deck, 'conversation'),
  wheel: (deck, by) => scrollConversation(deck, by * ROWS_PER_NOTCH),
};
