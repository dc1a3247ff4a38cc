import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { Agent } from '../../fleet/agent.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { findAgent } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';

export interface ScreenView {
  name: string;
  /** null where the selected agent has gone. */
  agent: Pick<Agent, 'kind' | 'cwd' | 'repository' | 'branch' | 'pane' | 'unreachable'> | null;
  frame: Frame | null;
  /** At a dialog, long rows wrap: a cut one could hide the `--force` at the end of a command. */
  wraps: boolean;
}

export function selectScreen(state: DeckState): ScreenView {
  const agent = findAgent(state, state.selected);
  if (!agent) return { name: state.selected?.name ?? '', agent: null, frame: null, wraps: false };
  const { name, kind, cwd, repository, branch, pane, key, unreachable } = agent;
  return {
    name,
    agent: { kind, cwd, repository, branch, pane, unreachable },
    frame: state.overview?.frames.get(key) ?? null,
    wraps: state.focus === 'typing' || agent.state === 'blocked',
  };
}

/**
 * Where an agent works, for a title that also holds `rest`: its repository and branch, or else its folder. If a
 * whole path does not fit, only its last part is kept.
 */
export function placeOf(
  { cwd, repository, branch }: Pick<Agent, 'cwd' | 'repository' | 'branch'>,
  rest: string,
  width: number,
): string {
  if (repository) return branch ? `${repository} (${branch})` : repository;
  if (cwd === '') return 'tracked';
  const home = homedir();
  const short = `${cwd}/`.startsWith(`${home}/`) ? `~${cwd.slice(home.length)}` : cwd;
  return widthOf(rest + short) <= width ? short : `…/${basename(cwd)}`;
}
