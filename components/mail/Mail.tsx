import { isDeepStrictEqual } from 'node:util';
import { memo, type ReactNode } from 'react';
import { selectDetail } from '../../src/deck/mail/detail.ts';
import { selectMailList } from '../../src/deck/mail/list.ts';
import type { MailColumns, MailRowView } from '../../src/deck/mail/row.ts';
import { dim } from '../../src/deck/text/line.ts';
import { STATUS_STYLES } from '../../src/delivery/wording.ts';
import { Panel, type PanelProps, Title } from '../shared/Panel.tsx';
import { Cell, Lines, Row } from '../shared/Row.tsx';
import { Phrases, Separated, Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';

interface RowProps {
  row: MailRowView;
  columns: MailColumns;
  selected: boolean;
}

/** It stays in the border for as long as `y` would answer it. */
const RETRY_QUESTION = <Phrases line={[{ text: 'may have arrived: retry? y/n', tone: 'red', bold: true }]} />;

const INBOX_TITLE = (
  <Separated>
    <Title>Inbox</Title>
    <Text dimColor>oldest first</Text>
  </Separated>
);

/** A broadcast's "3 of 4 delivered" runs across the columns of the recipient and the status. */
const MailRow = memo(function MailRow({ row, columns, selected }: RowProps): ReactNode {
  const { status, clock, to, tally, outcome, time, from, text, below } = row;
  const { glyph, colour } = STATUS_STYLES[status];
  const highlight = { bold: selected, inverse: selected };
  return (
    <>
      <Row>
        <Cell width={1}>{selected && <Title>▸</Title>}</Cell>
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

/** The inbox while it has the focus, and otherwise the receipts. */
export function MailList({ size }: PanelProps): ReactNode {
  const { rows, columns, selected, outOfView } = useDeck(selectMailList);
  const isInbox = useDeck(({ focus }) => focus === 'inbox');
  const focused = useDeck(({ focus }) => focus === 'receipts') || isInbox;
  const asking = useDeck(({ retryAsked }) => focused && retryAsked !== undefined);
  const note = asking
    ? RETRY_QUESTION
    : outOfView && <Text tone={STATUS_STYLES.inbox.colour}>{outOfView}</Text>;
  return (
    <Panel size={size} focused={focused} title={isInbox ? INBOX_TITLE : 'Receipts'} notes={[note]}>
      {rows.map((row) => (
        <MailRow key={row.id} row={row} columns={columns} selected={row.id === selected} />
      ))}
      {rows.length === 0 && (
        <Lines lines={[[dim(isInbox ? 'No message is waiting.' : 'Nothing sent yet.')]]} />
      )}
    </Panel>
  );
}

export function Detail({ size }: PanelProps): ReactNode {
  const view = useDeck(selectDetail);
  const asking = useDeck(({ retryAsked }) => retryAsked !== undefined);
  if (!view) return null;
  return (
    <Panel
      size={size}
      focused
      title={view.title}
      notes={[asking ? RETRY_QUESTION : view.hasMore && '↓ more']}
    >
      <Lines lines={view.lines} />
    </Panel>
  );
}
