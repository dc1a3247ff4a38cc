import type { Config } from '../config/schema.ts';

// The only file here that a local command loads: enough to tell that the rest is not needed.

const PREFIX = 'ssh:';

/** What stands for a host where a message names its tmux server. No path starts so. */
export function socketOf(host: string): string {
  return `${PREFIX}${host}`;
}

/** A host's own key for an agent, made unlike any key of this machine. */
export function keyOn(host: string, key: string): string {
  return `${socketOf(host)}:${key}`;
}

/** The host of a message's socket or of an agent's key. Null for this machine. */
export function hostOf(address: string): string | null {
  return address.startsWith(PREFIX) ? (address.split(':')[1] ?? null) : null;
}

export function ownKey(key: string): string {
  return key.split(':').slice(2).join(':');
}

/** `mgr-web`, for `build1:mgr-web`. */
export function ownName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

export function mayNameHost({ hosts }: Config, target: string): boolean {
  return hosts !== undefined && target.includes(':');
}
