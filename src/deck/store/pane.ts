import type { Api } from '../../api/api.ts';
import { isPartlyHidden } from '../../delivery/evidence/screen/partly-hidden.ts';
import type { Agent } from '../../fleet/agent.ts';
import { isAtLimit, waitsForAnswer } from '../select/dialog.ts';
import { readingOf } from '../select/reading.ts';
import type { Slice } from './state.ts';

/** Fixed when it is asked, so that the text acted on is the text that was shown. */
interface Confirmation extends Pick<Agent, 'key' | 'name' | 'draftId'> {
  action: 'submit' | 'clear';
  draft: string;
  /** The box is full or has folded a paste, so `draft` may be only a part of what it holds. */
  isPartial: boolean;
}

/** What the operator can do to a pane, short of typing in it. */
export interface PaneSlice {
  confirmation: Confirmation | null;
  askAboutDraft(agent: Agent, action: Confirmation['action']): void;
  confirm(): Promise<void>;
  decline(): void;
  unscroll(agent: Agent): Promise<void>;
  visit(agent: Agent, controls: { handOver: Parameters<Api['visit']>[1]; quit(): void }): Promise<void>;
}

export function paneSlice(api: Api): Slice<PaneSlice> {
  return (set, get) => {
    function submit({ key, name, draft }: Confirmation): Promise<void> {
      get().inform(`Submitting the draft of ${name}…`);
      return get().attempt(`The draft of ${name}`, async () => {
        const { status, detail } = await api.submitDraft(key, draft);
        if (status === 'delivered') return `The draft of ${name} was delivered.`;
        if (status === 'pending') return `The draft of ${name} is in its queue.`;
        throw new Error(`${status}. ${detail}`);
      });
    }

    function clear({ key, name, draft, isPartial }: Confirmation): Promise<void> {
      // Kept first: a clearing that fails halfway has still taken some of the text.
      get().setClipboard(draft);
      get().inform(`Clearing the draft of ${name}…`);
      return get().attempt('Not cleared', async () => {
        await api.clearDraft(key, draft);
        const kept = isPartial ? 'back only the part that was shown' : 'it back';
        return `Cleared the draft of ${name}. Ctrl-Y in the composer brings ${kept}.`;
      });
    }

    return {
      confirmation: null,

      askAboutDraft(agent, action) {
        const { key, name, draft, draftId } = agent;
        if (waitsForAnswer(agent)) return get().notify(`${name} has a dialog open. Answer that first.`);
        if (isAtLimit(agent)) return get().notify(`${name} has reached a usage limit.`);
        if (!draft) return get().notify(`${name} shows no draft to ${action}.`);
        const reading = readingOf(get(), key);
        const isPartial =
          reading !== undefined && isPartlyHidden(reading, get().profiles.of(reading.kind)?.input);
        set({ focus: 'confirm', pageTop: 0, confirmation: { action, key, name, draft, draftId, isPartial } });
      },

      async confirm() {
        const { confirmation } = get();
        set({ focus: 'agents', confirmation: null });
        if (confirmation) await (confirmation.action === 'submit' ? submit : clear)(confirmation);
      },

      decline: () => set({ focus: 'agents', confirmation: null }),

      async unscroll({ key, name, state }) {
        if (state !== 'scrolled') return get().notify(`${name} is not scrolled up.`);
        await get().attempt('Not returned to the bottom', async () => {
          await api.unscroll(key);
          return `${name} is back at the bottom.`;
        });
      },

      visit: ({ key, name }, { handOver, quit }) =>
        get().attempt(`Cannot go to ${name}`, async () => {
          const visit = await api.visit(key, handOver);
          if (visit.at === 'popup') quit();
          return visit.at === 'pane' ? `Went to ${name}. The way back: ${visit.wayBack}` : null;
        }),
    };
  };
}
