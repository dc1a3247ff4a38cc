import type { Agent } from '../../fleet/agent.ts';
import { lookOf, type StateLook } from '../../fleet/looks.ts';
import { formatAge } from '../../time.ts';
import { type Size, scrollTo } from '../geometry.ts';
import { agentsOf } from '../store/choices.ts';
import type { DeckState } from '../store/state.ts';
import { widthOf } from '../text/cells.ts';
import { countMail } from './counts.ts';
import { memoise } from './memo.ts';

export interface AgentRow {
  name: string;
  kind: string;
  look: StateLook;
  age: string;
  mail: number;
  selected: boolean;
  marked: boolean;
}

/** A column of no width is left out. */
export interface AgentColumns {
  name: number;
  kind: number;
  state: number;
}

export interface AgentListView {
  rows: AgentRow[];
  columns: AgentColumns;
  /** Counted from 1; 0 where the selected agent has gone. */
  position: number;
  total: number;
}

/** What a row takes besides its three columns: pointer, mark, glyph, age, mail and the gaps between. */
const FIXED_WIDTH = 14;
const LONGEST_NAME = 28;
const SHORTEST_NAME = 10;
// Always room for it, so that the list does not change width as agents come and go from that state.
const USUAL_STATE = 'draft stuck'.length;

const naturalColumns = memoise((agents: Agent[]): AgentColumns => {
  const widest = (textOf: (agent: Agent) => string): number =>
    agents.reduce((width, agent) => Math.max(width, widthOf(textOf(agent))), 0);
  return {
    name: Math.min(
      widest(({ name }) => name),
      LONGEST_NAME,
    ),
    kind: widest(({ kind }) => kind) + 1,
    state: Math.max(
      widest((agent) => lookOf(agent).word),
      USUAL_STATE,
    ),
  };
});

export function agentListWidth(agents: Agent[]): number {
  const { name, kind, state } = naturalColumns(agents);
  return FIXED_WIDTH + name + kind + state;
}

/** Short of room, the kind goes first, then the end of long names, then the end of the state. */
function fitColumns(agents: Agent[], width: number): AgentColumns {
  const natural = naturalColumns(agents);
  const room = width - FIXED_WIDTH;
  const kind = agentListWidth(agents) <= width ? natural.kind : 0;
  const name = Math.max(room - kind - natural.state, Math.min(natural.name, SHORTEST_NAME));
  return { name, kind, state: room - kind - name };
}

export function selectAgentList(state: DeckState, { width, height }: Size): AgentListView {
  const agents = agentsOf(state);
  const mail = countMail(state.overview?.receipts ?? []);
  const index = agents.findIndex(({ key }) => key === state.selected?.key);
  const top = scrollTo(index, agents.length, height);
  const rows = agents.slice(top, top + height).map((agent) => ({
    name: agent.name,
    kind: agent.kind,
    look: lookOf(agent),
    age: formatAge(state.now - ((agent.stuck && agent.draftSince) || agent.since)),
    mail: mail.get(agent.key) ?? 0,
    selected: agent.key === state.selected?.key,
    marked: state.marked.some(({ key }) => key === agent.key),
  }));
  return { rows, columns: fitColumns(agents, width), position: index + 1, total: agents.length };
}
