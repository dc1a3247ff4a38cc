import type { Agent } from '../../fleet/agent.ts';
import type { AgentRef, DeckState } from './state.ts';

export function refOf({ key, name }: AgentRef): AgentRef {
  return { key, name };
}

/** Every agent, whatever the list shows. */
export function agentsOf({ overview }: DeckState): Agent[] {
  return overview?.agents ?? [];
}

export function findAgent(state: DeckState, ref: AgentRef | null): Agent | undefined {
  return state.overview?.agents.find(({ key }) => key === ref?.key);
}

/** Who the composer writes to, or would if it were opened now. */
export function composerRecipients({
  focus,
  recipients,
  marked,
  selected,
  conversation,
}: DeckState): AgentRef[] {
  if (conversation) return [conversation.agent];
  if (focus === 'composer') return recipients;
  return marked.length > 0 || !selected ? marked : [selected];
}
