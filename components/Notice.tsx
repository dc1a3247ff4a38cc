import type { ReactNode } from 'react';
import type { Size } from '../src/deck/geometry.ts';
import { selectNotice } from '../src/deck/select/notices.ts';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

export function Notice({ size }: { size: Size }): ReactNode {
  const rows = useDeck(selectNotice);
  const failed = useDeck(({ notice }) => notice !== null);
  return rows.slice(0, size.height).map((row, y) => (
    <Row key={y} paddingLeft={1}>
      <Text bold={!failed} tone={failed ? 'red' : 'plain'}>
        {row}
      </Text>
    </Row>
  ));
}
