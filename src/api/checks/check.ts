import { messageOf } from '../../system/errors.ts';

export interface Finding {
  /** With a `warning` readback works, though perhaps not as its user expects. */
  status: 'ok' | 'warning' | 'broken';
  /** What was found and, unless it is `ok`, the remedy. */
  detail: string;
}

/** One line of `doctor --json`. */
export interface Check extends Finding {
  check: 'tmux' | 'server' | 'locale' | 'config' | 'profile' | 'state' | 'courier' | 'notification' | 'agent';
  /** Only on the check of one agent. */
  agent?: {
    name: string;
    pane: string;
    kind: string;
    state: string;
    /** Null where none was found that is certainly its own. */
    transcript: string | null;
    /** What proves a delivery to it, and why. Null once it has exited. */
    witness: 'transcript' | 'screen' | null;
    witnessReason: string | null;
  };
}

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const warning = (detail: string): Finding => ({ status: 'warning', detail });
export const broken = (detail: string): Finding => ({ status: 'broken', detail });

/** A failure becomes the finding: its message already names the cause and the remedy. */
export async function run(check: Check['check'], examine: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    return { check, ...(await examine()) };
  } catch (error) {
    return { check, ...broken(messageOf(error)) };
  }
}
