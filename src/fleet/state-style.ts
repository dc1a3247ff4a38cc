import type { State } from '../agents/reading.ts';
import type { Agent } from './agent.ts';

export interface StateStyle {
  glyph: string;
  word: string;
  /** Never green, which is kept for a watched delivery. */
  colour: 'cyan' | 'yellow' | 'magenta' | 'red' | 'dim' | 'plain';
}

const STYLES: Record<State, Omit<StateStyle, 'word'>> = {
  idle: { glyph: '○', colour: 'plain' },
  busy: { glyph: '◐', colour: 'cyan' },
  draft: { glyph: '✎', colour: 'yellow' },
  scrolled: { glyph: '↕', colour: 'magenta' },
  blocked: { glyph: '!', colour: 'red' },
  starting: { glyph: '·', colour: 'dim' },
  exited: { glyph: '×', colour: 'dim' },
  unknown: { glyph: '?', colour: 'dim' },
};

/** How `ls` and the deck show a state: always a glyph and a word as well as a colour. */
export function stateStyle({
  state,
  stuck,
  unreachable,
}: Pick<Agent, 'state' | 'stuck' | 'unreachable'>): StateStyle {
  if (unreachable) return { glyph: '?', word: 'unreachable', colour: 'red' };
  if (!stuck) return { ...STYLES[state], word: state };
  const word = state === 'draft' ? 'draft stuck' : `${state}, draft stuck`;
  return { ...STYLES[state === 'blocked' ? state : 'draft'], word };
}
