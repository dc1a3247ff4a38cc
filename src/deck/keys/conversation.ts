import type { DeckState } from '../store/state.ts';
import { type Binding, back, movement } from './binding.ts';

const isSearching = ({ conversation }: DeckState): boolean => Boolean(conversation?.search.query);

export const CONVERSATION_KEYS: Binding[] = [
  { keys: ['enter'], help: 'Write to this agent', hint: ['enter', 'reply'], run: (state) => state.compose() },
  ...movement('conversation', 'scroll', (state, by) => state.scrollConversation(by)),
  { keys: ['/'], help: 'Search', hint: ['/', 'search'], run: (state) => state.askSearch() },
  {
    keys: ['n'],
    help: 'Next match',
    hint: ['n N', 'next, previous'],
    when: isSearching,
    run: (state) => state.stepMatch(1),
  },
  { keys: ['N'], help: 'Previous match', when: isSearching, run: (state) => state.stepMatch(-1) },
  {
    keys: ['c'],
    help: 'Copy the latest answer or, after scrolling, the first in view',
    hint: ['c', 'copy'],
    ignoredInText: true,
    run: (state, controls) => void state.copyAnswerInView(controls.copy),
  },
  {
    keys: ['esc'],
    help: 'End the search',
    hint: ['esc', 'end search'],
    when: isSearching,
    run: (state) => state.searchConversation(''),
  },
  {
    keys: ['esc', 'v', 'q'],
    help: 'Back to the list',
    hint: ['esc', 'back'],
    suggested: (state) => !isSearching(state),
    run: back,
  },
];
