import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { type HelpRow, helpRows } from '../src/deck/keys/table.ts';
import { pageOf } from '../src/deck/text/pager.ts';
import { Panel, Title } from './Panel.tsx';
import { Cell, Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

const ALL_KEYS_WIDTH = 30;
const ONE_KEY_WIDTH = 14;
const WIDTH_FOR_ALL_KEYS = 76;

function HelpEntry({ row, allKeys }: { row: NonNullable<HelpRow>; allKeys: boolean }): ReactNode {
  if ('title' in row) return <Text bold>{row.title}</Text>;
  return (
    <>
      <Cell width={allKeys ? ALL_KEYS_WIDTH : ONE_KEY_WIDTH}>
        <Text color="cyan">{allKeys ? row.keys.join(' ') : row.keys[0]}</Text>
      </Cell>
      <Text>{row.help}</Text>
    </>
  );
}

export function Help({ size }: { size: Size }): ReactNode {
  const { width, height } = inside(size);
  const { rows, below } = useDeck(({ pageTop }) => pageOf(helpRows(), pageTop, height));
  return (
    <Panel size={size} focused title={<Title>Keys</Title>} note={below > 0 && <Text dimColor>↓ more</Text>}>
      {rows.map((row, y) => (
        <Row key={y} paddingLeft={1}>
          {row && <HelpEntry row={row} allKeys={width >= WIDTH_FOR_ALL_KEYS} />}
        </Row>
      ))}
    </Panel>
  );
}
