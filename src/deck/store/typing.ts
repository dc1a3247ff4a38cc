import type { Desk } from '../../delivery/desk.ts';
import { messageOf } from '../../errors.ts';
import { findAgent } from './choices.ts';
import type { Slice } from './state.ts';

/** Typing goes to the selected agent. Nothing moves the selection meanwhile. */
export interface TypingSlice {
  typeThrough(input: Parameters<Desk['typeThrough']>[1]): void;
  stopTypingIfGone(): void;
  /** Whether a key that comes now was meant for an agent that has just gone. Each such key prolongs that. */
  absorbStrayKey(): boolean;
}

/** A pause this long shows that the operator has stopped typing, and looked up. */
const PAUSE_MS = 700;

export function typingSlice(desk: Pick<Desk, 'typeThrough'>, clock: () => number): Slice<TypingSlice> {
  let strayUntil = 0;

  return (set, get) => ({
    typeThrough(input) {
      const { selected, notify } = get();
      if (!selected) return;
      desk.typeThrough(selected.key, input).catch((error) => notify(`Not typed: ${messageOf(error)}`));
    },

    stopTypingIfGone() {
      const { focus, selected } = get();
      if (focus !== 'typing') return;
      const agent = findAgent(get(), selected);
      if (agent && agent.state !== 'exited') return;
      strayUntil = clock() + PAUSE_MS;
      set({ focus: 'agents', notice: `${selected?.name} has gone. The keys are the deck's again.` });
    },

    absorbStrayKey() {
      if (clock() >= strayUntil) return false;
      strayUntil = clock() + PAUSE_MS;
      return true;
    },
  });
}
