import type { ReactNode } from 'react';
import { selectHints } from '../src/deck/keys/table.ts';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

export function Footer(): ReactNode {
  const hints = useDeck(selectHints);
  return (
    <Row paddingLeft={1} columnGap={2}>
      {hints.map(([keys, label]) => (
        <Text key={`${keys} ${label}`}>
          <Text color="cyan">{keys}</Text> <Text dimColor>{label}</Text>
        </Text>
      ))}
    </Row>
  );
}
