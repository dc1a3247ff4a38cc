import type { Frame } from '../../screen/frame.ts';
import { findAgent } from '../store/choices.ts';
import type { DeckState } from '../store/state.ts';

export interface ScreenView {
  name: string;
  /** null where the selected agent has gone. */
  agent: { kind: string; cwd: string; pane: string } | null;
  frame: Frame | null;
}

export function selectScreen(state: DeckState): ScreenView {
  const agent = findAgent(state, state.selected);
  if (!agent) return { name: state.selected?.name ?? '', agent: null, frame: null };
  const { name, kind, cwd, pane, key } = agent;
  return { name, agent: { kind, cwd, pane }, frame: state.overview?.frames.get(key) ?? null };
}
