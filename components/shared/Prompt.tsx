import type { ReactNode } from 'react';
import { promptTail } from '../../src/deck/shared/prompt.ts';
import { Panel, type PanelProps } from './Panel.tsx';
import { Lines } from './Row.tsx';
import { useDeck } from './use-deck.ts';

export function Prompt({ size }: PanelProps): ReactNode {
  const title = useDeck(({ prompt }) => prompt?.title);
  const text = useDeck(promptTail);
  return (
    <Panel size={size} focused title={title}>
      <Lines lines={[[{ text }]]} />
    </Panel>
  );
}
