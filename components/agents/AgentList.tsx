import { memo, type ReactNode } from 'react';
import type { AgentColumns } from '../../src/deck/agents/columns.ts';
import { selectAgentList } from '../../src/deck/agents/list.ts';
import { type Activity, type AgentRowView, NEW_STYLE } from '../../src/deck/agents/row.ts';
import { STATUS_STYLES } from '../../src/delivery/wording.ts';
import { Panel, type PanelProps } from '../shared/Panel.tsx';
import { Cell, Lines, Row } from '../shared/Row.tsx';
import { Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';

const { inbox: INBOX } = STATUS_STYLES;
const NEW = ` ${NEW_STYLE.glyph} ${NEW_STYLE.word}`;

type Props = AgentRowView & AgentColumns;

export function AgentList({ size }: PanelProps): ReactNode {
  const { rows, columns, ...view } = useDeck(selectAgentList);
  return (
    <Panel size={size} {...view}>
      {rows.map((row) => {
        if (row.type === 'heading') return <Lines key={row.key} lines={[row.line]} />;
        if (row.type === 'activity') return <ActivityRow key={row.key} {...row.activity} />;
        return <AgentRow key={row.key} {...row.row} {...columns} />;
      })}
    </Panel>
  );
}

/** Every prop is a plain value, so moving the selection renders two rows, and a new age renders one cell. */
const AgentRow = memo(function AgentRow({ age, ...rest }: Props): ReactNode {
  const { urgent } = rest;
  return (
    <Row>
      <NameAndState {...rest} />
      <Cell minWidth={3} marginX={1} justifyContent="flex-end">
        <Text bold={urgent} dimColor={!urgent}>
          {age}
        </Text>
      </Cell>
      <Work {...rest} />
    </Row>
  );
});

const NameAndState = memo(function NameAndState(props: Omit<Props, 'age'>): ReactNode {
  const { name, kind, glyph, word, colour, urgent, unread, matching, selected, marked } = props;
  const { nameWidth, kindWidth, stateWidth } = props;
  return (
    <>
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
          bold={selected || (matching && (urgent || unread))}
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
          {unread && word.length < stateWidth - 1 && (
            <Text bold tone={NEW_STYLE.colour}>
              {word.length + NEW.length <= stateWidth ? NEW : ` ${NEW_STYLE.glyph}`}
            </Text>
          )}
        </Text>
      </Cell>
    </>
  );
});

const Work = memo(function Work(props: Omit<Props, 'age'>): ReactNode {
  const { branch, mail, activity, activityId, branchWidth, activityWidth } = props;
  return (
    <>
      <Cell width={branchWidth} paddingRight={1}>
        <Text dimColor>{branch}</Text>
      </Cell>
      <Cell width={activityWidth} flexShrink={1}>
        <Text>
          {mail > 0 && <Text tone={INBOX.colour}>{`${INBOX.glyph}${mail}${activity && ' '}`}</Text>}
          {activityId && <Text tone={INBOX.colour}>{activityId} </Text>}
          {activity}
        </Text>
      </Cell>
    </>
  );
});

function ActivityRow({ id, text }: Activity): ReactNode {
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
