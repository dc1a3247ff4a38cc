import { pidOf } from '../fleet/agent-process.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Profiles } from '../fleet/profiles.ts';
import { isTrackedKey } from '../fleet/tracking.ts';
import { Transcripts } from '../fleet/transcripts/transcripts.ts';
import { Turns } from '../fleet/turns/turns.ts';
import { isRunning } from '../system/processes/processes.ts';
import { keyboardFor } from '../system/tmux/keyboard.ts';
import type { Tmux } from '../system/tmux/tmux.ts';
import type { Panes } from './sender.ts';

/** The real panes of a tmux server. */
export function panesOf(tmux: Tmux, fleet: Fleet, profiles: Profiles): Panes {
  return {
    ...keyboardFor(tmux),
    look: (agent, options) => fleet.look(agent, options),
    // A wrapper that is no longer tracked runs on, and nothing more will be seen of its agent.
    isAgentRunning: (key) => !isTrackedKey(key) && isRunning(pidOf(key)),
    turns: new Turns(profiles),
    transcripts: new Transcripts(profiles),
  };
}
