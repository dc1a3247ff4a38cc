import { memo, type ReactNode } from 'react';
import type { AgentColumns, AgentRowView, Quote } from '../src/deck/select/agents.ts';
import { STATUS_STYLES } from '../src/message/status-style.ts';
import { Cell, Row } from './Row.tsx';
import { Text } from './Text.tsx';

const { inbox: INBOX } = STATUS_STYLES;

/** Every prop is a plain value, so moving the selection renders two rows and not the whole list. */
export const AgentRow = memo(function AgentRow(props: AgentRowView & AgentColumns): ReactNode {
  const { name, kind, glyph, word, colour, age, mail, urgent, finished, matching, selected, marked } = props;
  const { nameWidth, kindWidth, stateWidth } = props;
  return (
    <Row>
      <Cell width={4}>
        <Text>
          <Text bold color="cyan">
            {selected ? '▸' : ' '}
          </Text>
          <Text color="cyan">{marked ? '●' : ' '}</Text>
          <Text tone={colour} bold={urgent}>
            {glyph}
          </Text>
        </Text>
      </Cell>
      <Cell width={nameWidth} marginRight={1}>
        <Text
          inverse={selected}
          bold={selected || (matching && (urgent || finished))}
          dimColor={!selected && !matching}
        >
          {name}
        </Text>
      </Cell>
      <Cell width={kindWidth}>
        <Text dimColor>{kind}</Text>
      </Cell>
      <Cell width={stateWidth}>
        <Text>
          <Text tone={colour} bold={urgent}>
            {word}
          </Text>
          {finished && word.length < stateWidth - 1 && (
            <Text bold color="cyan">
              {' '}
              ◆ new
            </Text>
          )}
        </Text>
      </Cell>
      <Cell minWidth={3} marginX={1} justifyContent="flex-end">
        <Text bold={urgent} dimColor={!urgent}>
          {age}
        </Text>
      </Cell>
      {mail > 0 && (
        <Text tone={INBOX.colour}>
          {INBOX.glyph}
          {mail}
        </Text>
      )}
    </Row>
  );
});

export function QuoteRow({ id, text }: Quote): ReactNode {
  return (
    <Row paddingLeft={4} paddingRight={1}>
      <Text>
        <Text dimColor>╰ </Text>
        {id && <Text tone={INBOX.colour}>{id} </Text>}
        {text}
      </Text>
    </Row>
  );
}
