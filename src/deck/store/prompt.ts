import type { Api } from '../../api/api.ts';
import { matchingAgents } from '../select/listed.ts';
import type { AgentRef, Slice } from './state.ts';

/** A question with a one-line answer. `agent` is the one that was selected when it was asked. */
interface Prompt {
  purpose: 'filter' | 'rename' | 'search';
  agent: AgentRef | null;
  text: string;
}

export interface PromptSlice {
  /** Meaningful while the prompt has the focus. */
  prompt: Prompt;
  askFilter(): void;
  askName(agent: AgentRef): void;
  askSearch(): void;
  editPrompt(change: (text: string) => string): void;
  acceptPrompt(): void;
  cancelPrompt(): void;
}

export function promptSlice(api: Pick<Api, 'rename'>): Slice<PromptSlice> {
  return (set, get) => {
    function rename({ key, name }: AgentRef, wanted: string): void {
      if (wanted === name) return;
      void get().attempt('Not renamed', async () => {
        await api.rename({ key }, wanted);
        return `${name} is now ${wanted}.`;
      });
    }

    return {
      prompt: { purpose: 'filter', agent: null, text: '' },

      askFilter: () =>
        set(({ selected, filter }) => ({
          focus: 'prompt',
          prompt: { purpose: 'filter', agent: selected, text: filter },
        })),

      askName: (agent) => set({ focus: 'prompt', prompt: { purpose: 'rename', agent, text: agent.name } }),

      askSearch() {
        set({ focus: 'prompt', prompt: { purpose: 'search', agent: null, text: '' } });
        get().searchConversation('');
      },

      editPrompt(change) {
        const { prompt, filterBy } = get();
        const text = change(prompt.text);
        set({ prompt: { ...prompt, text } });
        if (prompt.purpose === 'filter') filterBy(text);
        if (prompt.purpose === 'search') get().searchConversation(text);
      },

      acceptPrompt() {
        const { prompt, focusOn, notify } = get();
        // Accepted, it would leave the selection on an agent that was not asked for.
        if (prompt.purpose === 'filter' && matchingAgents(get()).length === 0)
          return notify('No agent matches.');
        focusOn(prompt.purpose === 'search' ? 'conversation' : 'agents');
        if (prompt.purpose === 'rename' && prompt.agent) rename(prompt.agent, prompt.text.trim());
      },

      cancelPrompt() {
        const { prompt, focusOn, filterBy, select } = get();
        focusOn(prompt.purpose === 'search' ? 'conversation' : 'agents');
        if (prompt.purpose === 'search') get().searchConversation('');
        if (prompt.purpose !== 'filter') return;
        filterBy('');
        if (prompt.agent) select(prompt.agent);
      },
    };
  };
}
