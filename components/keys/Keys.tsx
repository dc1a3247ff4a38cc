import type { ReactNode } from 'react';
import { type HelpEntry, PRIMER_COLUMN_WIDTH, PRIMER_SIGN_WIDTH } from '../../src/deck/keys/help.ts';
import { selectHelp, selectHints } from '../../src/deck/keys/table.ts';
import { pageOf } from '../../src/deck/shared/mode.ts';
import { Panel, type PanelProps } from '../shared/Panel.tsx';
import { Cell, Row } from '../shared/Row.tsx';
import { Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';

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

function Entry({ sign, tone, text, signWidth }: HelpEntry): ReactNode {
  return (
    <Cell width={signWidth ? '100%' : PRIMER_COLUMN_WIDTH}>
      <Cell width={sign ? (signWidth ?? PRIMER_SIGN_WIDTH) : 0}>
        <Text tone={tone}>{sign}</Text>
      </Cell>
      <Text bold={!sign}>{text}</Text>
    </Cell>
  );
}

export function Help({ size }: PanelProps): ReactNode {
  const { rows, below } = useDeck((state) => pageOf(state, 'help', selectHelp(state)));
  return (
    <Panel size={size} focused title="Keys" notes={[below > 0 && '↓ every key']}>
      {rows.map((entries, y) => (
        <Row key={y} paddingLeft={1}>
          {entries.map((entry, x) => (
            <Entry key={x} {...entry} />
          ))}
        </Row>
      ))}
    </Panel>
  );
}
