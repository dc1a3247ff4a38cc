import { classify } from '../../agents/classify.ts';
import type { Profile } from '../../agents/profile.ts';
import type { Reading } from '../../agents/reading.ts';
import type { Api } from '../../api/api.ts';
import type { Agent } from '../../fleet/agent.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import type { PromptState } from '../shared/prompt.ts';
import { memoise, type SharedState } from '../shared/slice.ts';
import { loadPreferences, type Preferences } from './preferences.ts';

/** An agent that the operator chose. It is matched by key. The name is kept to say "api has gone". */
export type AgentRef = Pick<Agent, 'key' | 'name'>;

interface AgentsSlice extends Preferences {
  profiles: Api['profiles'];
  /** It stays on an agent that has exited, so the next message cannot go to the agent that takes its row. */
  selected: AgentRef | null;
  marked: AgentRef[];
  /** What `n` has shown since the operator last chose an agent by hand. */
  round: string[];
  filter: string;
  /** How many rows the wheel has moved the view of the selected screen up from its input box. */
  screenScroll: number;
}

export type AgentsState = AgentsSlice & PromptState;

export function agentsSlice({ home, profiles }: Api): AgentsSlice {
  return {
    ...loadPreferences(home),
    profiles,
    selected: null,
    marked: [],
    round: [],
    filter: '',
    screenScroll: 0,
  };
}

export function refOf({ key, name }: AgentRef): AgentRef {
  return { key, name };
}

/** Every agent, whatever the list shows. */
export function agentsOf({ overview }: SharedState): Agent[] {
  return overview?.agents ?? [];
}

/** Undefined once it has gone. */
export function agentOf(state: SharedState, ref: AgentRef | null): Agent | undefined {
  return agentsOf(state).find(({ key }) => key === ref?.key);
}

export function selectedAgent(state: AgentsState): Agent | undefined {
  return agentOf(state, state.selected);
}

export function isMarked({ marked }: AgentsState, agent: Agent): boolean {
  return marked.some(({ key }) => key === agent.key);
}

const readerFor = memoise((profiles: readonly Profile[]) =>
  memoise((frame: Frame) => classify(frame, profiles)),
);

/** The classifier's full result for an agent's screen, such as which rule matched. */
export function readingOf({ overview, profiles }: AgentsState, key: string): Reading | undefined {
  const frame = overview?.frames.get(key);
  return frame && readerFor(profiles.all)(frame);
}
