import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { PRIMER_COLUMN_WIDTH, type PrimerEntry } from '../src/deck/keys/primer.ts';
import { type HelpPageRow, helpPage } from '../src/deck/keys/table.ts';
import { pageOf } from '../src/deck/text/pager.ts';
import { Panel, Title } from './Panel.tsx';
import { Cell, Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

const ALL_KEYS_WIDTH = 30;
const ONE_KEY_WIDTH = 14;
const WIDTH_FOR_ALL_KEYS = 76;
const SIGN_WIDTH = 6;

function PrimerCell({ entry }: { entry: PrimerEntry | null }): ReactNode {
  return (
    <Cell width={PRIMER_COLUMN_WIDTH}>
      <Cell width={entry?.sign ? SIGN_WIDTH : 0}>
        <Text tone={entry?.tone}>{entry?.sign}</Text>
      </Cell>
      <Text bold={!entry?.sign}>{entry?.text}</Text>
    </Cell>
  );
}

function HelpEntry({ row, allKeys }: { row: NonNullable<HelpPageRow>; allKeys: boolean }): ReactNode {
  if ('entries' in row) return row.entries.map((entry, x) => <PrimerCell key={x} entry={entry} />);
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
  const { rows, below } = useDeck((state) => pageOf(helpPage(state), state.pageTop, height));
  return (
    <Panel
      size={size}
      focused
      title={<Title>Keys</Title>}
      note={below > 0 && <Text dimColor>↓ every key</Text>}
    >
      {rows.map((row, y) => (
        <Row key={y} paddingLeft={1}>
          {row && <HelpEntry row={row} allKeys={width >= WIDTH_FOR_ALL_KEYS} />}
        </Row>
      ))}
    </Panel>
  );
}
