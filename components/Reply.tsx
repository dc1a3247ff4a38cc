import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { selectReply } from '../src/deck/select/reply.ts';
import { Panel, Title } from './Panel.tsx';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

export function Reply({ size }: { size: Size }): ReactNode {
  const view = useDeck((state) => selectReply(state, inside(size)));
  if (!view) return null;

  const title = <Title>The last answer of {view.name}</Title>;
  return (
    <Panel size={size} focused title={title} note={view.more && <Text dimColor>↓ more</Text>}>
      {view.rows.map((row, y) => (
        <Row key={y} paddingLeft={1}>
          <Text>{row}</Text>
        </Row>
      ))}
    </Panel>
  );
}
