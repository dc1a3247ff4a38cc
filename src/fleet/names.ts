import { oneLine } from '../system/ansi/plain.ts';
import { Refusal } from '../system/errors.ts';
import type { Pane } from '../system/tmux/panes.ts';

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
