import { type Agent, keyUntilSeen } from '../../fleet/agent.ts';
import { step } from '../geometry.ts';
import { askEach, openPrompt } from '../shared/prompt.ts';
import { attempt, backToList, type Deck, notify } from '../shared/slice.ts';
import { isNew, needOf, nextInRound } from './attention.ts';
import { listedAgents, matchingAgents, orderedAgents } from './order.ts';
import { type Preferences, savePreferences } from './preferences.ts';
import { type AgentRef, type AgentsState, agentsOf, isMarked, refOf, selectedAgent } from './slice.ts';

type AgentsDeck = Deck<AgentsState>;

/** The selected agent's screen is on show, so its last turn is no longer new. */
function markSelectedRead({ get, set, api }: AgentsDeck): void {
  const agent = selectedAgent(get());
  if (!agent || !isNew(get(), agent)) return;
  const isStillUnread = (key: string): boolean =>
    agentsOf(get()).some((each) => each.key === key && each.unread);
  const others = Object.entries(get().seen).filter(([key]) => isStillUnread(key));
  const seen = { ...Object.fromEntries(others), [agent.key]: agent.lastTurnAt ?? 0 };
  set({ seen });
  api.markRead(agent.key);
  if (agent.host) savePreferences(api.home, { seen });
}

/** After a new overview: the first agent to be listed is selected, and the selected one counts as read. */
export function followFleet(deck: AgentsDeck): void {
  followStarts(deck);
  const [first] = deck.get().selected ? [] : orderedAgents(deck.get());
  if (first) select(deck, first);
  else markSelectedRead(deck);
}

/** A started agent is listed before its process shows, and gets its real key only then. */
function followStarts({ get, set }: AgentsDeck): void {
  const { selected, marked } = get();
  const current = (ref: AgentRef): AgentRef => {
    const same = agentsOf(get()).find(
      ({ name, startedAt }) => name === ref.name && startedAt && ref.key.endsWith(keyUntilSeen(startedAt)),
    );
    return same && same.key !== ref.key ? refOf(same) : ref;
  };
  if ([selected, ...marked].some((ref) => ref && current(ref) !== ref))
    set({ selected: selected && current(selected), marked: marked.map(current) });
}

export function select(deck: AgentsDeck, agent: AgentRef): void {
  deck.set({ selected: refOf(agent), screenScroll: 0, round: [] });
  markSelectedRead(deck);
}

export function moveSelection(deck: AgentsDeck, by: number): void {
  const state = deck.get();
  const agent = step(listedAgents(state), ({ key }) => key === state.selected?.key, by);
  if (agent) select(deck, agent);
}

export function selectNextProblem(deck: AgentsDeck): void {
  const state = deck.get();
  const next = nextInRound(state, orderedAgents(state));
  if (next) {
    select(deck, next.agent);
    deck.set({ round: next.round });
  } else {
    const agent = selectedAgent(state);
    deck.set({
      info: agent && needOf(state, agent) !== 'nothing' ? 'Nobody else needs you.' : 'Nobody needs you.',
    });
  }
}

export function toggleMark({ get, set }: AgentsDeck): void {
  const agent = selectedAgent(get());
  if (!agent) return;
  const others = get().marked.filter(({ key }) => key !== agent.key);
  set({ marked: isMarked(get(), agent) ? others : [...others, refOf(agent)] });
}

export function toggleMarkAll({ get, set }: AgentsDeck): void {
  const unmarked = matchingAgents(get()).filter(
    (agent) => agent.state !== 'exited' && !isMarked(get(), agent),
  );
  set({ marked: unmarked.length > 0 ? [...get().marked, ...unmarked.map(refOf)] : [] });
}

function prefer({ set, api }: AgentsDeck, change: Partial<Preferences>): void {
  set(change);
  savePreferences(api.home, change);
}

export function toggleOrder(deck: AgentsDeck): void {
  prefer(deck, { order: deck.get().order === 'name' ? 'attention' : 'name' });
}

export function toggleGroups(deck: AgentsDeck): void {
  prefer(deck, { grouped: !deck.get().grouped });
  deck.set({ info: deck.get().grouped ? 'Grouped by repository, where there are several.' : 'Not grouped.' });
}

export function askFilter(deck: AgentsDeck): void {
  const { selected, filter } = deck.get();
  openPrompt(deck, {
    title: 'Filter by name, kind or state',
    text: filter,
    change(text) {
      deck.set({ filter: text });
      const found = matchingAgents(deck.get());
      if (text && found[0] && !found.some(({ key }) => key === deck.get().selected?.key))
        select(deck, found[0]);
    },
    // With no match, the selection would stay on an agent that was not asked for.
    accept: () =>
      matchingAgents(deck.get()).length > 0 ? backToList(deck) : notify(deck, 'No agent matches.'),
    cancel() {
      deck.set({ filter: '' });
      if (selected) select(deck, selected);
    },
  });
}

export function askName(deck: AgentsDeck, { key, name }: Agent): void {
  askEach(deck, [{ title: `Rename ${name}`, text: name }], ([wanted = name]) =>
    attempt(deck, 'Not renamed', async () => {
      if (wanted === name) return null;
      await deck.api.rename({ key }, wanted);
      return `${name} is now ${wanted}.`;
    }),
  );
}
