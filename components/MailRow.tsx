import type { ReactNode } from 'react';
import { ARROW, type Columns, type MailRowView, sharesRow } from '../src/deck/select/mail-rows.ts';
import { OUTCOME_TONES } from '../src/deck/select/outcome.ts';
import { STATUS_STYLES } from '../src/delivery/status-style.ts';
import { OutcomeLabel } from './OutcomeLabel.tsx';
import { Cell, Row } from './Row.tsx';
import { Text } from './Text.tsx';

interface Props {
  row: MailRowView;
  columns: Columns;
  selected: boolean;
}

/** The recipient, the status and the outcome. A broadcast's "3 of 4 delivered" runs across both columns. */
function Standing({ row, columns, selected }: Props): ReactNode {
  const { status, outcome, outcomeCount, to, tally, time } = row;
  const isTallySelected = selected && tally !== null;
  return (
    <>
      <Cell width={tally ? 0 : columns.to} marginRight={1}>
        <Text bold={selected} inverse={selected}>
          {to}
        </Text>
      </Cell>
      <Cell width={columns.standing + (tally ? columns.to + 1 : 0)} justifyContent="space-between">
        <Text>
          <Text tone={STATUS_STYLES[status].colour} bold={isTallySelected} inverse={isTallySelected}>
            {tally ?? status}
          </Text>
          <OutcomeLabel outcome={outcome} count={outcomeCount} />
        </Text>
        {time && <Text dimColor>{time}</Text>}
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
      <Standing {...props} />
      <Cell width={columns.from + columns.text} marginLeft={2} flexShrink={1}>
        <Cell width={columns.from}>
          <Text dimColor>{row.from}</Text>
        </Cell>
        <Text>
          <Text tone={row.member && row.status !== 'delivered' ? colour : 'plain'}>{row.text}</Text>
          {row.result && <Text dimColor>{row.text ? ARROW : ARROW.trimStart()}</Text>}
          <Text tone={row.outcome ? OUTCOME_TONES[row.outcome] : 'plain'}>{row.result}</Text>
        </Text>
      </Cell>
    </Row>
  );
}

/** Why the message is undelivered or its turn failed, and the command that reads it. */
function Explanation({ row, columns }: Props): ReactNode {
  const reason = row.reason.map((text, y) => (
    <Text key={y} tone={row.outcome === 'failed' ? 'red' : STATUS_STYLES[row.status].colour}>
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
