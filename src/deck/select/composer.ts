import { bufferOf } from '../editor/editor.ts';
import { type Viewport, viewport } from '../editor/wrapping.ts';
import { addressees, findAgent } from '../store/choices.ts';
import type { DeckState } from '../store/state.ts';

export interface ComposerView {
  to: { name: string; gone: boolean }[];
  rows: string[];
  lineCount: number;
  empty: boolean;
}

/** The border and a space, on each side. A cursor at the end of a full row sits in the space. */
export const COMPOSER_INSET = 2;

export function composerWidth({ size }: DeckState): number {
  return Math.max(size.width - 2 * COMPOSER_INSET, 1);
}

export function composerViewport(state: DeckState, height: number): Viewport {
  return viewport(bufferOf(state.editor), { width: composerWidth(state), height });
}

export function selectComposer(state: DeckState, height: number): ComposerView {
  const { text } = bufferOf(state.editor);
  const to = addressees(state).map((choice) => {
    const agent = findAgent(state, choice);
    return { name: (agent ?? choice).name, gone: !agent };
  });
  return { to, rows: composerViewport(state, height).rows, lineCount: text.split('\n').length, empty: !text };
}
