import { pidOf } from '../fleet/agent-process.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { Transcripts } from '../fleet/transcripts/transcripts.ts';
import { Turns } from '../fleet/turns/turns.ts';
import { isRunning } from '../processes/processes.ts';
import { keyboardFor } from '../tmux/keyboard.ts';
import type { Tmux } from '../tmux/tmux.ts';
import type { Panes } from './sender.ts';

/** The real panes of a tmux server. */
export function panesOf(tmux: Tmux, fleet: Fleet): Panes {
  return {
    ...keyboardFor(tmux),
    look: (agent) => fleet.look(agent),
    isAgentRunning: (key) => isRunning(pidOf(key)),
    turns: new Turns(),
    transcripts: new Transcripts(),
  };
}
