import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { Frame } from '../../screen/frame.ts';
import { widthOf } from '../../screen/width.ts';
import { findAgent } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';

export interface ScreenView {
  name: string;
  /** null where the selected agent has gone. */
  agent: { kind: string; cwd: string; pane: string; unreachable?: string } | null;
  frame: Frame | null;
  /** At a dialog, long rows wrap: a cut one could hide the `--force` at the end of a command. */
  wraps: boolean;
}

export function selectScreen(state: DeckState): ScreenView {
  const agent = findAgent(state, state.selected);
  if (!agent) return { name: state.selected?.name ?? '', agent: null, frame: null, wraps: false };
  const { name, kind, cwd, pane, key, unreachable } = agent;
  return {
    name,
    agent: { kind, cwd, pane, unreachable },
    frame: state.overview?.frames.get(key) ?? null,
    wraps: state.focus === 'typing' || agent.state === 'blocked',
  };
}

/** A folder for a title that also holds `rest`. If the whole path does not fit, only its last part is kept. */
export function abbreviatePath(path: string, rest: string, width: number): string {
  const home = homedir();
  const short = `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
  return widthOf(rest + short) <= width ? short : `…/${basename(path)}`;
}
