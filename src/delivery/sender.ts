import type { Fleet } from '../fleet/fleet.ts';
import type { Profiles } from '../fleet/profiles.ts';
import type { Transcripts } from '../fleet/transcripts/transcripts.ts';
import type { Turns } from '../fleet/turns/turns.ts';
import type { Database } from '../ledger/database.ts';
import type { Leases } from '../ledger/leases.ts';
import type { Roles } from '../ledger/roles.ts';
import type { Clock } from '../system/clock.ts';
import type { Keyboard } from '../system/tmux/keyboard.ts';
import type { Guards } from './decide.ts';
import type { MailLedger, Messages } from './store.ts';

/** All that a send touches outside itself. The model check runs the same code on a fake of each. */
export interface Sender {
  /** The tmux server whose mail it sends. */
  socket: string;
  clock: Clock;
  panes: Panes;
  profiles: Pick<Profiles, 'of'>;
  store: Store;
  /** In place of the usual ones, so that the model check can show that each is needed. */
  guards?: Guards;
}

export interface Panes extends Keyboard {
  look: Fleet['look'];
  turns: Pick<Turns, 'follow' | 'isSettling'>;
  isAgentRunning(key: string): boolean;
  transcripts: Pick<Transcripts, 'mark' | 'view' | 'readCodes' | 'release'>;
}

/** The part of the ledger that a send uses. */
export interface Store extends Pick<MailLedger, 'commit' | 'tidy'> {
  db: Pick<Database, 'readOnly' | 'transaction'>;
  messages: Pick<
    Messages,
    | 'get'
    | 'apply'
    | 'text'
    | 'openOn'
    | 'openBeside'
    | 'plannedOrAtRisk'
    | 'sending'
    | 'tracked'
    | 'trackedAgents'
    | 'lastTyped'
    | 'isClaimed'
    | 'trackedWithText'
    | 'find'
    | 'storeText'
    | 'underWay'
    | 'agentsUnderWay'
    | 'lastEnded'
  >;
  leases: Pick<Leases, 'draw' | 'holder' | 'isLive' | 'renew' | 'release'>;
  roles: Pick<Roles, 'isCourierRunning'>;
}
