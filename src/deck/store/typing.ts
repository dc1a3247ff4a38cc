import type { Api } from '../../api/api.ts';
import { messageOf } from '../../errors.ts';
import { findAgent } from './agent-refs.ts';
import type { Slice } from './state.ts';

/** Typing goes to the selected agent. Nothing moves the selection meanwhile. */
export interface TypingSlice {
  typeThrough(input: Parameters<Api['typeThrough']>[1]): void;
  stopTypingIfDone(): void;
  /** True for keys that were meant for an agent that has just exited: their `q` must not quit the deck. */
  ignoreLateKey(): boolean;
}

/** A pause this long shows that the operator has stopped typing, and looked up. */
const PAUSE_MS = 700;

export function typingSlice(api: Pick<Api, 'typeThrough'>, clock: () => number): Slice<TypingSlice> {
  let ignoreUntil = 0;

  return (set, get) => ({
    typeThrough(input) {
      const { selected, notify } = get();
      if (!selected) return;
      api.typeThrough(selected.key, input).catch((error) => notify(`Not typed: ${messageOf(error)}`));
    },

    stopTypingIfDone() {
      const { focus, selected } = get();
      if (focus !== 'typing') return;
      const agent = findAgent(get(), selected);
      if (agent && agent.state !== 'exited') return;
      ignoreUntil = clock() + PAUSE_MS;
      set({ focus: 'agents', notice: `${selected?.name} has gone. The keys are the deck's again.` });
    },

    ignoreLateKey() {
      if (clock() >= ignoreUntil) return false;
      ignoreUntil = clock() + PAUSE_MS;
      return true;
    },
  });
}
