import type { Agent } from '../../fleet/agent.ts';
import { type StateStyle, stateStyle } from '../../fleet/state-style.ts';
import { oneLine } from '../../screen/plain.ts';
import { widthOf } from '../../screen/width.ts';
import { formatAge } from '../../time.ts';
import { type Size, scrollTo } from '../geometry.ts';
import { agentsOf } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';
import { isProblem, needOf, restsAfterFailure, waitingSince } from './attention.ts';
import { countMail } from './counts.ts';
import { listedAgents, matches } from './listed.ts';
import { memoise } from './memo.ts';

export interface AgentRowView extends StateStyle {
  name: string;
  kind: string;
  age: string;
  mail: number;
  /** It needs a person. */
  urgent: boolean;
  /** It ended a turn since it was last selected. */
  finished: boolean;
  /** False for an agent that is listed, despite the filter, because it is selected or marked. */
  matching: boolean;
  selected: boolean;
  marked: boolean;
}

export interface Quote {
  /** Set where the text is a message of readback's own. */
  id: string | null;
  text: string;
}

/** A column of no width is left out. */
export interface AgentColumns {
  nameWidth: number;
  kindWidth: number;
  stateWidth: number;
}

export interface AgentListView {
  /** `key` is the agent's, for its own row and for its quote. */
  rows: { key: string; row: AgentRowView | Quote }[];
  columns: AgentColumns;
  /** Such as "3 of 40", where the list is longer than its panel. */
  position: string | null;
  /** How many agents that need a person are scrolled or filtered out of view. */
  hiddenProblems: number;
}

/** What a row takes besides its three columns: pointer, mark, glyph, age, mail and the gaps between. */
const FIXED_WIDTH = 14;
const LONGEST_NAME = 28;
const LONGEST_QUOTE = 400;
const SHORTEST_NAME = 10;
// Always room for it, so that the list does not change width as agents come and go from that state.
const USUAL_STATE = 'draft stuck'.length;

const naturalColumns = memoise((agents: Agent[]): AgentColumns => {
  const widest = (textOf: (agent: Agent) => string): number =>
    agents.reduce((width, agent) => Math.max(width, widthOf(textOf(agent))), 0);
  return {
    nameWidth: Math.min(
      widest(({ name }) => name),
      LONGEST_NAME,
    ),
    kindWidth: widest(({ kind }) => kind) + 1,
    stateWidth: Math.max(
      widest((agent) => stateStyle(agent).word),
      USUAL_STATE,
    ),
  };
});

export function agentListWidth(agents: Agent[]): number {
  const { nameWidth, kindWidth, stateWidth } = naturalColumns(agents);
  return FIXED_WIDTH + nameWidth + kindWidth + stateWidth;
}

/** Short of room, the kind goes first, then the end of long names, then the end of the state. */
function fitColumns(agents: Agent[], width: number): AgentColumns {
  const natural = naturalColumns(agents);
  const room = width - FIXED_WIDTH;
  if (agentListWidth(agents) <= width) return natural;
  const nameWidth = Math.min(Math.max(room - natural.stateWidth, SHORTEST_NAME), natural.nameWidth);
  return { nameWidth, kindWidth: 0, stateWidth: Math.min(room - nameWidth, natural.stateWidth) };
}

/** What the agent is waiting with: the dialog's question, the start of the stuck text, or its last turn's error. */
function quoteOf(agent: Agent): Quote | null {
  const { state, question, stuck, draft, draftId, lastTurnDetail } = agent;
  if (state === 'blocked' && question) return { id: null, text: oneLine(question) };
  if (stuck && draft) return { id: draftId, text: `“${oneLine(draft.slice(0, LONGEST_QUOTE))}”` };
  if (!restsAfterFailure(agent)) return null;
  return {
    id: null,
    text: `failed: ${oneLine((lastTurnDetail ?? 'its last turn').slice(0, LONGEST_QUOTE))}`,
  };
}

/** One row of the list: an agent's own, or the quote under it. */
interface ListRow {
  agent: Agent;
  quote: Quote | null;
}

/** The rows that a list this tall shows, scrolled to the selection. */
export function visibleRows(state: DeckState, height: number): ListRow[] {
  const listRows = listedAgents(state).flatMap((agent): ListRow[] => {
    const quote = height > 1 && quoteOf(agent);
    return [{ agent, quote: null }, ...(quote ? [{ agent, quote }] : [])];
  });
  const focus = listRows.findLastIndex(({ agent }) => agent.key === state.selected?.key);
  const top = scrollTo(focus, listRows.length, height);
  // A quote whose agent has scrolled out of view is skipped.
  const first = listRows[top]?.quote ? top + 1 : top;
  return listRows.slice(first, first + height);
}

function rowOf(state: DeckState, agent: Agent): AgentRowView {
  return {
    name: agent.name,
    kind: agent.kind,
    ...stateStyle(agent),
    age: agent.sinceKnown === false && !agent.stuck ? '?' : formatAge(state.now - waitingSince(agent)),
    mail: countMail(state.overview?.receipts ?? []).get(agent.key) ?? 0,
    urgent: isProblem(needOf(state, agent)),
    finished: state.turns.get(agent.key) === 'finished',
    matching: matches(agent, state.filter),
    selected: agent.key === state.selected?.key,
    marked: state.marked.some(({ key }) => key === agent.key),
  };
}

export function selectAgentList(state: DeckState, { width, height }: Size): AgentListView {
  const listed = listedAgents(state);
  const listRows = visibleRows(state, height);
  const inView = new Set(listRows.map(({ agent }) => agent));
  const unseen = agentsOf(state).filter((agent) => !inView.has(agent));
  const position = listed.findIndex(({ key }) => key === state.selected?.key) + 1;
  return {
    rows: listRows.map(({ agent, quote }) => ({ key: agent.key, row: quote ?? rowOf(state, agent) })),
    columns: fitColumns(agentsOf(state), width),
    position: inView.size < listed.length ? `${position || '–'} of ${listed.length}` : null,
    hiddenProblems: unseen.filter((agent) => isProblem(needOf(state, agent))).length,
  };
}
