import { pidOf } from '../fleet/agent-process.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Profiles } from '../fleet/profiles.ts';
import { isTrackedKey } from '../fleet/tracking.ts';
import { Transcripts } from '../fleet/transcripts/transcripts.ts';
import { Turns } from '../fleet/turns/turns.ts';
import { isRunning } from '../system/processes/processes.ts';
import type { Clock } from '../system/time.ts';
import { type Keyboard, keyboardFor } from '../system/tmux/keyboard.ts';
import type { Tmux } from '../system/tmux/tmux.ts';
import type { Guards } from './decide.ts';
import type { SenderLedger } from './store.ts';

/** All that a send touches outside itself. The model check runs the same code on a fake of each. */
export interface Sender {
  /** The tmux server whose mail it sends. */
  socket: string;
  clock: Clock;
  panes: Panes;
  profiles: Pick<Profiles, 'of'>;
  store: SenderLedger;
  /** In place of the usual ones, so that the model check can show that each is needed. */
  guards?: Guards;
}

export interface Panes extends Keyboard {
  look: Fleet['look'];
  turns: Turns;
  isAgentRunning(key: string): boolean;
  /** Starts `work` once all that was passed before has ended, well or badly. */
  inOrder(work: () => Promise<void>): Promise<void>;
  transcripts: Pick<Transcripts, 'mark' | 'view' | 'reads' | 'release'>;
}

/** The real panes of a tmux server. */
export function panesOf(tmux: Tmux, fleet: Fleet, profiles: Profiles, stallAfterMs?: number): Panes {
  let last: Promise<unknown> = Promise.resolve();
  return {
    ...keyboardFor(tmux),
    look: (agent, options) => fleet.look(agent, options),
    // A wrapper that is no longer tracked runs on, and nothing more will be seen of its agent.
    isAgentRunning: (key) => !isTrackedKey(key) && isRunning(pidOf(key)),
    inOrder(work) {
      const done = last.then(work);
      last = Promise.allSettled([done]);
      return done;
    },
    turns: new Turns(profiles, stallAfterMs),
    transcripts: new Transcripts(profiles),
  };
}
