import { type Agent, isHeldUp } from '../../fleet/agent.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { inside, type Size } from '../geometry.ts';
import { agentPanelWidth, type Wants } from '../layout.ts';
import { memoise, roomIn } from '../shared/slice.ts';
import { dim, type Line, separated } from '../text/line.ts';
import { type PanelView, titlePhrase } from '../text/panel.ts';
import { byAttention, isProblem, needOf } from './attention.ts';
import { type AgentColumns, agentListWidth, fitColumns } from './columns.ts';
import { groupOf, isGrouped, listedAgents, matches } from './order.ts';
import { type Activity, type AgentRowView, activityOf, agentRow } from './row.ts';
import { type AgentsState, agentsOf } from './slice.ts';

type ListRowView =
  | { type: 'heading'; key: string; line: Line }
  | { type: 'agent'; key: string; row: AgentRowView }
  | { type: 'activity'; key: string; activity: Activity };

interface AgentListView extends PanelView {
  rows: ListRowView[];
  columns: AgentColumns;
}

/** One row of the list. A heading belongs to the agent below it. */
interface ListRow {
  type: ListRowView['type'];
  agent: Agent;
  /** What this row says of the agent's activity. */
  activity: Activity | null;
}

/** Less of a task than this says nothing. */
const ROOM_FOR_ANY = 8;
/** In a shorter list, headings would take too many of the rows. */
const HEIGHT_FOR_HEADINGS = 5;

/** A command or an error that does not fit beside the agent goes below it. */
function needsOwnRow({ pressing, text }: Activity, room: number): boolean {
  return pressing && widthOf(text.slice(0, room)) >= room;
}

function listRows(state: AgentsState, agents: Agent[], { width, height }: Size, isTight = false): ListRow[] {
  const { activityWidth } = fitColumns(agentsOf(state), width);
  const hasHeadings = isGrouped(state) && !isTight && height >= HEIGHT_FOR_HEADINGS;
  const rows: ListRow[] = [];
  for (const agent of agents) {
    const above = rows.at(-1)?.agent;
    if (hasHeadings && (!above || groupOf(above) !== groupOf(agent)))
      rows.push({ type: 'heading', agent, activity: null });
    const activity = activityOf(agent);
    if (height > 1 && activity && needsOwnRow(activity, activityWidth))
      rows.push({ type: 'agent', agent, activity: null }, { type: 'activity', agent, activity });
    else rows.push({ type: 'agent', agent, activity: activityWidth < ROOM_FOR_ANY ? null : activity });
  }
  return rows;
}

/** The agents that stay in view wherever the list is scrolled: the selected one, and those in trouble, worst first. */
const pinnedAgents = memoise((state: AgentsState): Agent[] => {
  const listed = listedAgents(state);
  const needy = byAttention(
    state,
    listed.filter((agent) => isProblem(needOf(state, agent))),
  );
  const selected = listed.filter(({ key }) => key === state.selected?.key);
  return [...new Set([...selected, ...needy, ...listed.filter(isHeldUp)])];
});

/** What the list asks of the layout. Its rows depend on the width that it will get. */
export function agentWants(
  state: AgentsState,
): Pick<Wants, 'agentCount' | 'agentsWidth' | 'agentRows' | 'pinnedRows'> {
  const agentsWidth = agentListWidth(agentsOf(state));
  const panel = { width: agentPanelWidth(state.size.width, agentsWidth), height: Number.POSITIVE_INFINITY };
  return {
    agentCount: agentsOf(state).length,
    agentsWidth,
    agentRows: listRows(state, listedAgents(state), inside(panel)).length,
    pinnedRows: listRows(state, pinnedAgents(state), inside(panel), true).length,
  };
}

/** The rows that the list shows, in its own order: the pinned agents, and the selection's neighbours in the room left. */
export function visibleRows(state: AgentsState): ListRow[] {
  const size = roomIn(state, 'agents');
  const [listed, pinned] = [listedAgents(state), pinnedAgents(state)];
  const places = new Map(listed.map((agent, index) => [agent, index]));
  const placeOf = (agent: Agent): number => places.get(agent) ?? 0;
  const focus = listed.findIndex(({ key }) => key === state.selected?.key);
  const nearest = listed.toSorted((a, b) => Math.abs(placeOf(a) - focus) - Math.abs(placeOf(b) - focus));
  const wanted = [...new Set([...pinned, ...nearest])];
  const rowsOf = (count: number, isTight: boolean): ListRow[] =>
    listRows(
      state,
      wanted.slice(0, count).sort((a, b) => placeOf(a) - placeOf(b)),
      size,
      isTight,
    );

  // Trouble takes the room of the headings, and then of the rows that give its particulars.
  const isTight = rowsOf(pinned.length, false).length > size.height;
  let count = Math.min(wanted.length, size.height);
  while (count > pinned.length && rowsOf(count, isTight).length > size.height) count--;
  const rows = rowsOf(count, isTight);
  const dropped = wanted
    .slice(0, count)
    .flatMap((agent) => rows.filter((row) => row.agent === agent && row.type === 'activity'))
    .reverse()
    .slice(0, Math.max(rows.length - size.height, 0));
  return rows.flatMap((row) => {
    const lost = dropped.find(({ agent }) => agent === row.agent);
    return row === lost ? [] : { ...row, activity: lost?.activity ?? row.activity };
  });
}

function viewOf(state: AgentsState, { type, agent, activity }: ListRow): ListRowView {
  const key = `${type} ${agent.key}`;
  if (type === 'heading')
    return { type, key, line: [{ text: groupOf(agent) || 'no repository', bold: true, underline: true }] };
  if (type === 'activity' && activity) return { type, key, activity };
  return { type: 'agent', key, row: agentRow(state, agent, activity, matches(agent, state.filter)) };
}

export function selectAgentList(state: AgentsState): AgentListView {
  const listed = listedAgents(state);
  const rows = visibleRows(state);
  const inView = new Set(rows.flatMap(({ type, agent }) => (type === 'agent' ? agent : [])));
  // Those that need a person, and are scrolled or filtered out of view.
  const hidden = agentsOf(state).filter(
    (agent) => !inView.has(agent) && isProblem(needOf(state, agent)),
  ).length;
  const position = listed.findIndex(({ key }) => key === state.selected?.key) + 1;
  const { focus, filter, order, marked } = state;
  return {
    focused: focus === 'agents',
    title: separated([
      titlePhrase('Agents', focus === 'agents'),
      { text: filter && `/${filter}`, bold: true },
      dim(order === 'attention' ? 'by attention' : ''),
    ]),
    notes: [
      marked.length > 0 && { text: `${marked.length} marked`, tone: 'cyan' },
      hidden > 0 && { text: `${hidden} more ${hidden === 1 ? 'needs' : 'need'} you`, tone: 'red' },
      inView.size < listed.length && `${position || '–'} of ${listed.length}`,
    ],
    rows: rows.map((row) => viewOf(state, row)),
    columns: fitColumns(agentsOf(state), roomIn(state, 'agents').width),
  };
}
