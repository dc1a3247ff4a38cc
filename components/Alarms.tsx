import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from '../src/deck/geometry.ts';
import { selectAlarms, troubleRows } from '../src/deck/select/alarms.ts';
import { Cell, Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

function Warning({ rows }: { rows: string[] }): ReactNode {
  return rows.map((row, y) => (
    <Row key={y} paddingLeft={1}>
      <Cell width={2}>
        {y === 0 && (
          <Text bold color="red">
            !
          </Text>
        )}
      </Cell>
      <Text color="red">{row}</Text>
    </Row>
  ));
}

export function Alarms({ size }: { size: Size }): ReactNode {
  const { shown, more } = useDeck(selectAlarms);
  const trouble = useDeck(troubleRows);
  return (
    <Box flexDirection="column" height={size.height} flexShrink={0} overflowY="hidden">
      <Warning rows={trouble} />
      {shown.map(({ rows }, index) => (
        <Warning key={index} rows={rows} />
      ))}
      {more > 0 && (
        <Row paddingLeft={3}>
          <Text bold color="red">
            and {more} more
          </Text>
        </Row>
      )}
    </Box>
  );
}
