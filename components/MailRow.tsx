import type { ReactNode } from 'react';
import { type Columns, type MailRowView, STATUS_WIDTH, sharesRow } from '../src/deck/select/mail-rows.ts';
import { STATUS_STYLES } from '../src/message/status-style.ts';
import { Cell, Row } from './Row.tsx';
import { Text } from './Text.tsx';

interface Props {
  row: MailRowView;
  columns: Columns;
  selected: boolean;
}

/** The recipient and the status, or for a broadcast its "3 of 4 delivered" across both columns. */
function Status({ row: { status, to, tally }, columns, selected }: Props): ReactNode {
  const { colour } = STATUS_STYLES[status];
  if (tally) {
    return (
      <Cell width={columns.to + 1 + STATUS_WIDTH}>
        <Text tone={colour} bold={selected} inverse={selected}>
          {tally}
        </Text>
      </Cell>
    );
  }
  return (
    <>
      <Cell width={columns.to}>
        <Text bold={selected} inverse={selected}>
          {to}
        </Text>
      </Cell>
      <Cell width={STATUS_WIDTH} marginLeft={1}>
        <Text tone={colour}>{status}</Text>
      </Cell>
    </>
  );
}

function Summary(props: Props): ReactNode {
  const { row, columns, selected } = props;
  const { glyph, colour } = STATUS_STYLES[row.status];
  return (
    <Row>
      <Cell width={1}>
        {selected && (
          <Text bold color="cyan">
            ▸
          </Text>
        )}
      </Cell>
      <Cell width={7} marginRight={1} columnGap={1} justifyContent="flex-end">
        <Text tone={colour}>{glyph}</Text>
        {!row.member && <Text dimColor>{row.clock}</Text>}
      </Cell>
      <Status {...props} />
      {row.failed && (
        <Cell marginLeft={1}>
          <Text tone="red">failed</Text>
        </Cell>
      )}
      <Cell minWidth={4} marginLeft={1} marginRight={2} justifyContent="flex-end">
        <Text dimColor>{row.time}</Text>
      </Cell>
      <Cell width={columns.from}>
        <Text dimColor>{row.from}</Text>
      </Cell>
      <Cell width={columns.text} flexShrink={1}>
        <Text tone={row.member && row.status !== 'delivered' ? colour : 'plain'}>{row.text}</Text>
      </Cell>
    </Row>
  );
}

/** Why the message is undelivered or its turn failed, and the command that reads it. */
function Explanation({ row, columns }: Props): ReactNode {
  const reason = row.reason.map((text, y) => (
    <Text key={y} tone={row.failed ? 'red' : STATUS_STYLES[row.status].colour}>
      {text}
    </Text>
  ));
  const command = row.command.map((text, y) => <Text key={y}>{text}</Text>);
  const lines = sharesRow(row, columns.panel)
    ? [
        <Text key="both">
          {reason}
          <Text dimColor> · </Text>
          {command}
        </Text>,
      ]
    : [...reason, ...command];
  return lines.map((line, y) => (
    <Row key={y} paddingLeft={row.indent}>
      {line}
    </Row>
  ));
}

export function MailRow(props: Props): ReactNode {
  return (
    <>
      <Summary {...props} />
      <Explanation {...props} />
    </>
  );
}
