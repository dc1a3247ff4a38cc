import type { ReactNode } from 'react';
import type { Size } from '../src/deck/geometry.ts';
import { selectBanner } from '../src/deck/select/notices.ts';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

export function Banner({ size }: { size: Size }): ReactNode {
  const text = useDeck((state) => selectBanner(state, size.width));
  return (
    <Row>
      <Text bold inverse>
        {text}
      </Text>
    </Row>
  );
}
