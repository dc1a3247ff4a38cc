import type { ReactNode } from 'react';
import { selectConversation } from '../../src/deck/conversation/view.ts';
import { Panel, type PanelProps } from '../shared/Panel.tsx';
import { Lines } from '../shared/Row.tsx';
import { Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';

export function Conversation({ size }: PanelProps): ReactNode {
  const view = useDeck(selectConversation);
  const focused = useDeck(({ focus }) => focus === 'conversation');
  if (!view) return null;

  const trouble = view.trouble && <Text tone="red">{view.trouble}</Text>;
  return (
    <Panel size={size} focused={focused} title={view.title} notes={[...view.notes, trouble]}>
      <Lines lines={view.lines} />
    </Panel>
  );
}
