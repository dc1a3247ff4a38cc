import type { ReactNode } from 'react';
import type { Size } from '../src/deck/geometry.ts';
import { promptTail } from '../src/deck/select/prompt.ts';
import { Panel, Title } from './Panel.tsx';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

export function Prompt({ size }: { size: Size }): ReactNode {
  const { purpose, agent } = useDeck(({ prompt }) => prompt);
  const text = useDeck(promptTail);
  const title = purpose === 'filter' ? 'Filter by name, kind or state' : `Rename ${agent?.name}`;
  return (
    <Panel
      size={size}
      focused
      title={<Title>{purpose === 'search' ? 'Search the conversation' : title}</Title>}
    >
      <Row paddingLeft={1}>
        <Text>{text}</Text>
      </Row>
    </Panel>
  );
}
