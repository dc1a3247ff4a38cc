import type { ReactNode } from 'react';
import { selectHeader } from '../src/deck/select/header.ts';
import { Cell, Row } from './Row.tsx';
import { Separated } from './Separated.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

export function Header(): ReactNode {
  const { name, counts, separator, status } = useDeck(selectHeader);
  return (
    <Row justifyContent="space-between">
      <Text>
        <Text bold>{name}</Text>
        <Separated by={<Text dimColor>{separator}</Text>}>
          {counts.map(({ text, ...style }) => (
            <Text key={text} {...style}>
              {text}
            </Text>
          ))}
        </Separated>
      </Text>
      <Cell>
        {status.map(({ text, ...style }) => (
          <Text key={text} {...style}>
            {text}
          </Text>
        ))}
      </Cell>
    </Row>
  );
}
