import { isDeepStrictEqual } from 'node:util';
import { memo, type ReactNode } from 'react';
import { selectMailList } from '../../src/deck/mail/list.ts';
import type { MailColumns, MailRowView } from '../../src/deck/mail/row.ts';
import { titlePhrase } from '../../src/deck/text/panel.ts';
import { STATUS_STYLES } from '../../src/delivery/wording.ts';
import { Panel, type PanelProps } from '../shared/Panel.tsx';
import { Cell, Lines, Row } from '../shared/Row.tsx';
import { Phrases, Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';

interface RowProps {
  row: MailRowView;
  columns: MailColumns;
  selected: boolean;
}

/** A broadcast's "3 of 4 delivered" runs across the columns of the recipient and the status. */
const MailRow = memo(function MailRow({ row, columns, selected }: RowProps): ReactNode {
  const { status, clock, to, tally, outcome, time, from, text, below } = row;
  const { glyph, colour } = STATUS_STYLES[status];
  const highlight = { bold: selected, inverse: selected };
  return (
    <>
      <Row>
        <Cell width={1}>{selected && <Phrases line={[titlePhrase('▸')]} />}</Cell>
        <Cell width={7} marginRight={1} columnGap={1} justifyContent="flex-end">
          <Text tone={colour}>{glyph}</Text>
          {clock && <Text dimColor>{clock}</Text>}
        </Cell>
        <Cell width={tally ? 0 : columns.to} marginRight={1}>
          <Text {...highlight}>{to}</Text>
        </Cell>
        <Cell width={columns.standing + (tally ? columns.to + 1 : 0)} justifyContent="space-between">
          <Phrases line={[{ text: tally ?? status, tone: colour, ...(tally && highlight) }, ...outcome]} />
          {time && <Text dimColor>{time}</Text>}
        </Cell>
        <Cell width={columns.from + columns.text} marginLeft={2} flexShrink={1}>
          <Cell width={columns.from}>
            <Text dimColor>{from}</Text>
          </Cell>
          <Phrases line={text} />
        </Cell>
      </Row>
      <Lines lines={below} indent={0} />
    </>
  );
}, isDeepStrictEqual);

export function MailList({ size }: PanelProps): ReactNode {
  const { rows, columns, selected, ...view } = useDeck(selectMailList);
  return (
    <Panel size={size} {...view}>
      {rows.map((row) => (
        <MailRow key={row.id} row={row} columns={columns} selected={row.id === selected} />
      ))}
    </Panel>
  );
}
