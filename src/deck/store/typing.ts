import type { Api } from '../../api/api.ts';
import type { Agent } from '../../fleet/agent.ts';
import { messageOf } from '../../system/errors.ts';
import { waitsForAnswer } from '../select/dialog.ts';
import { findAgent } from './agent-refs.ts';
import type { Slice } from './state.ts';

/** Typing goes to the selected agent. Nothing moves the selection meanwhile. */
export interface TypingSlice {
  startTyping(agent: Agent): void;
  typeThrough(input: Parameters<Api['typeThrough']>[1]): void;
  /** Returns to the list if the agent has gone, or if the dialog that typing began at has closed. */
  stopTypingIfDone(): void;
  /** True for keys that were meant for the pane, and came after that: their `q` must not quit the deck. */
  ignoreLateKey(): boolean;
}

/** A pause this long shows that the operator has stopped typing, and looked up. */
const PAUSE_MS = 700;
/** Not `unknown` or `scrolled`, which a dialog can be while it is redrawn or read. */
const PAST_DIALOG = ['idle', 'busy', 'draft'];

export function typingSlice(api: Pick<Api, 'typeThrough'>, clock: () => number): Slice<TypingSlice> {
  let ignoreUntil = 0;
  let beganAtDialog = false;

  return (set, get) => ({
    startTyping(agent) {
      beganAtDialog = waitsForAnswer(agent);
      get().select(agent);
      get().focusOn('typing');
    },

    typeThrough(input) {
      const { selected, notify } = get();
      if (!selected) return;
      api.typeThrough(selected.key, input).catch((error) => notify(`Not typed: ${messageOf(error)}`));
    },

    stopTypingIfDone() {
      const { focus, selected } = get();
      if (focus !== 'typing') return;
      const agent = findAgent(get(), selected);
      const hasGone = !agent || agent.state === 'exited';
      if (!hasGone && !(beganAtDialog && PAST_DIALOG.includes(agent.state))) return;
      ignoreUntil = clock() + PAUSE_MS;
      set({ focus: 'agents', notice: null });
      if (hasGone) get().notify(`${selected?.name} has gone. The keys are the deck's again.`);
      else
        get().inform(`The dialog of ${agent.name} has closed. After a pause, the keys are the deck's again.`);
    },

    ignoreLateKey() {
      if (clock() >= ignoreUntil) return false;
      ignoreUntil = clock() + PAUSE_MS;
      return true;
    },
  });
}
