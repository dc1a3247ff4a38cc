import type { KnownAgent } from '../ledger/known-agents.ts';
import { ignoreFailure, Refusal } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import { namePane, type Pane } from '../system/tmux/panes.ts';
import type { Tmux } from '../system/tmux/tmux.ts';
import type { FoundAgent } from './agent-process.ts';

/** Longer than any listing of panes takes. */
const LISTING_MS = 5000;

type Place = Pick<Pane, 'id' | 'session' | 'window' | 'windowIsNamed' | 'givenName'>;

/**
 * A distinct name for each agent's pane: the name it was given, else its session's where it is alone there,
 * else its window's where a person named that, else the session's with the pane id, as in `work%3`.
 */
export function nameAgents(panes: Place[]): string[] {
  const names: (string | undefined)[] = panes.map(() => undefined);
  const taken = new Set<string>();
  const offer = (candidateOf: (pane: Place) => string): void => {
    const candidates = panes.map((pane) => oneLine(candidateOf(pane)));
    const counts = new Map<string, number>();
    for (const candidate of candidates) counts.set(candidate, (counts.get(candidate) ?? 0) + 1);
    for (const [index, candidate] of candidates.entries()) {
      if (names[index] || !candidate || counts.get(candidate) !== 1 || taken.has(candidate)) continue;
      // As a target, `%3` is that pane, whoever has a session called so.
      if (/^%\d+$/.test(candidate)) continue;
      names[index] = candidate;
      taken.add(candidate);
    }
  };
  offer((pane) => pane.givenName);
  offer((pane) => pane.session);
  offer((pane) => (pane.windowIsNamed ? pane.window : ''));
  return panes.map((pane, index) => names[index] ?? `${oneLine(pane.session)}${pane.id}`);
}

/** A name must be usable as a target, so it holds nothing that lists, globs, pane ids or flags use. */
export function checkName(name: string): void {
  if (/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]{0,63}$/u.test(name)) return;
  throw new Refusal(
    'bad-name',
    `"${oneLine(name)}" cannot be a name. Use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit.`,
  );
}

/** What a script that builds the same layout again gives the same agent. A pane id is not among them. */
export function slotOf({ pane, profile }: FoundAgent): string {
  const window = pane.windowIsNamed ? pane.window : pane.windowIndex;
  return JSON.stringify([pane.session, window, pane.cwd, profile.kind]);
}

/** Gives restarted agents their names back, both in tmux and in the list that it returns. */
export async function restoreNames<A extends FoundAgent>(
  tmux: Tmux,
  running: A[],
  otherPanes: Pane[],
  remembered: KnownAgent[],
): Promise<{ named: A[]; hasRenamed: boolean }> {
  const returning = returningNames(running, otherPanes, remembered);
  for (const [pane, name] of returning) await namePane(tmux, pane, name).catch(ignoreFailure);
  const named = running.map((agent) => {
    const givenName = returning.get(agent.pane.id) ?? justReturnedName(agent, remembered);
    return givenName ? { ...agent, pane: { ...agent.pane, givenName } } : agent;
  });
  return { named, hasRenamed: returning.size > 0 };
}

/**
 * The given names that come back to agents in new panes, by pane id. Waiting mail follows a name, so one comes back
 * only where nobody else could be meant: one agent had that slot, and one that was never seen before has it now.
 */
export function returningNames(
  running: FoundAgent[],
  otherPanes: Pane[],
  remembered: KnownAgent[],
): Map<string, string> {
  const returning = new Map<string, string>();
  const live = new Set(running.map(({ key }) => key));
  const known = new Set(remembered.map(({ key }) => key));
  const panes = running.map(({ pane }) => pane);
  for (const { key, name, slot, isNameGiven } of remembered) {
    if (!isNameGiven || live.has(key)) continue;
    const [successor, rival] = running.filter((agent) => slotOf(agent) === slot);
    if (!successor || rival || known.has(successor.key) || successor.pane.givenName) continue;
    const wasShared = remembered.some((other) => other.slot === slot && other.key !== key);
    // Its old pane keeps the name for as long as it lasts, even with only a shell in it.
    const isKept = [...panes, ...otherPanes].some(({ givenName }) => givenName === name);
    const isTaken = nameAgents(panes).some((other, index) => other === name && running[index] !== successor);
    if (!wasShared && !isKept && !isTaken) returning.set(successor.pane.id, name);
  }
  return returning;
}

/** Another process may have brought a name back just after this one listed the panes. */
function justReturnedName({ key, pane }: FoundAgent, remembered: KnownAgent[]): string | undefined {
  const isNew = ({ seenAt }: KnownAgent): boolean => Date.now() - seenAt < LISTING_MS;
  if (pane.givenName) return undefined;
  return remembered.find((entry) => entry.isNameGiven && entry.key === key && isNew(entry))?.name;
}
