/** How long a server must have listened. An agent that will tell of a shell's end has done so by then, too. */
const SETTLED_MS = 10_000;
/** Of one core. A test suite may listen on a port as well, and uses more. */
const SERVER_CPU = 0.05;

/** What the processes of a background shell are doing. `unseen`: none was found, though it may run out of sight. */
export interface ShellLook {
  state: 'running' | 'listening' | 'ended' | 'unseen';
  cpuMs: number;
}

/** `since` is when it came into this state, and `cpuMs` what it had used by then. */
interface ShellNote extends ShellLook {
  since: number;
  holdsNothing: boolean;
}

/** By the id of the shell's task. */
export type ShellNotes = Record<string, ShellNote>;

export function releasedIn(notes: ShellNotes): Set<string> {
  return new Set(Object.keys(notes).filter((task) => notes[task]?.holdsNothing));
}

/** Whether a shell still holds its work: a server does not, and nor does one whose processes have ended. */
export function noteShell(last: ShellNote | undefined, look: ShellLook, now: number): ShellNote {
  const state = look.state === 'unseen' && last && last.state !== 'unseen' ? 'ended' : look.state;
  const lastedMs = now - (last?.since ?? now);
  const isCalm = look.cpuMs - (last?.cpuMs ?? 0) <= Math.max(lastedMs, SETTLED_MS) * SERVER_CPU;
  if (last?.state !== state || !isCalm) return { state, cpuMs: look.cpuMs, since: now, holdsNothing: false };
  return { ...last, holdsNothing: lastedMs >= SETTLED_MS && (state === 'listening' || state === 'ended') };
}
