import type { ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { promptTail } from '../src/deck/select/prompt.ts';
import { span } from '../src/deck/text/line.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

export function Prompt({ rect }: { rect: Rect }): ReactNode {
  const { purpose, agent } = useDeck(({ prompt }) => prompt);
  const text = useDeck(promptTail);
  const title = purpose === 'filter' ? 'Filter by name, kind or state' : `Rename ${agent?.name}`;
  return <Panel rect={rect} focused title={heading(title, true)} lines={[[span(` ${text}`)]]} />;
}
