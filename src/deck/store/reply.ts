import type { Api } from '../../api/api.ts';
import { stripControls } from '../../screen/plain.ts';
import { inside } from '../geometry.ts';
import { selectLayout } from '../select/layout.ts';
import { replyPages } from '../select/reply.ts';
import { blocksOf, type PagePosition, scroll, TOP } from '../text/pager.ts';
import type { AgentRef, Slice } from './state.ts';

type Copy = (text: string) => Promise<void>;

/** The answer that fills the deck. It stays as it was when opened, so that it does not move under a reader. */
export interface OpenReply {
  name: string;
  text: string;
  blocks: string[];
  top: PagePosition;
}

export interface ReplySlice {
  reply: OpenReply | null;
  openReply(agent: AgentRef): Promise<void>;
  scrollReply(by: number): void;
  copyOpenReply(copy: Copy): Promise<void>;
  copyLastReply(agent: AgentRef, copy: Copy): Promise<void>;
}

export function replySlice(api: Pick<Api, 'lastReply'>): Slice<ReplySlice> {
  return (set, get) => {
    function withReply(
      { key, name }: AgentRef,
      failure: string,
      use: (text: string) => Promise<string | null>,
    ): Promise<void> {
      return get().attempt(failure, async () => {
        const text = (await api.lastReply(key))?.text ?? null;
        return text === null ? `${name} has no answer to show.` : use(stripControls(text));
      });
    }

    async function copied(name: string, text: string, copy: Copy): Promise<string> {
      await copy(text);
      return `Copied the answer of ${name}.`;
    }

    return {
      reply: null,

      openReply: (agent) =>
        withReply(agent, 'The answer cannot be read', async (text) => {
          // The operator may have begun to write meanwhile, and their next letters would be commands.
          if (get().focus === 'agents')
            set({ focus: 'reply', reply: { name: agent.name, text, blocks: blocksOf(text), top: TOP } });
          return null;
        }),

      scrollReply(by) {
        const { reply, size } = get();
        if (!reply) return;
        const room = inside(selectLayout(get())?.reply ?? size);
        set({ reply: { ...reply, top: scroll(replyPages(reply, room), reply.top, by, room.height) } });
      },

      async copyOpenReply(copy) {
        const { reply } = get();
        if (reply) await get().attempt('Not copied', () => copied(reply.name, reply.text, copy));
      },

      copyLastReply: (agent, copy) =>
        withReply(agent, 'Not copied', (text) => copied(agent.name, text, copy)),
    };
  };
}
