import type { ReactNode } from 'react';
import { selectAgentList } from '../../src/deck/agents/list.ts';
import { trackChoices } from '../../src/deck/agents/track.ts';
import { inside, textWidth } from '../../src/deck/geometry.ts';
import { prose } from '../../src/deck/text/line.ts';
import { Panel, type PanelProps, Title } from '../shared/Panel.tsx';
import { Lines } from '../shared/Row.tsx';
import { Separated, Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';
import { ActivityRow, AgentRow, HeadingRow } from './AgentRow.tsx';

export function AgentList({ size }: PanelProps): ReactNode {
  const { rows, columns, position, hiddenProblems } = useDeck(selectAgentList);
  const focused = useDeck(({ focus }) => focus === 'agents');
  const marked = useDeck(({ marked }) => marked.length);
  const { order, filter } = useDeck(({ order, filter }) => ({ order, filter }));

  const title = (
    <Separated>
      <Title focused={focused}>Agents</Title>
      {filter !== '' && <Text bold>/{filter}</Text>}
      {order === 'attention' && <Text dimColor>by attention</Text>}
    </Separated>
  );
  const problems = `${hiddenProblems} more ${hiddenProblems === 1 ? 'needs' : 'need'} you`;
  const notes = [
    marked > 0 && <Text color="cyan">{marked} marked</Text>,
    hiddenProblems > 0 && <Text color="red">{problems}</Text>,
    position,
  ];
  return (
    <Panel size={size} focused={focused} title={title} notes={notes}>
      {rows.map((row) => {
        if (row.type === 'heading') return <HeadingRow key={row.key} text={row.text} />;
        if (row.type === 'activity') return <ActivityRow key={row.key} {...row.activity} />;
        return <AgentRow key={row.key} {...row.row} {...columns} />;
      })}
    </Panel>
  );
}

const NO_PANES =
  'No pane can be tracked: each holds a known agent, or only a shell. Start an agent behind ssh, docker exec or another tmux first.';

export function TrackPicker({ size }: PanelProps): ReactNode {
  const picker = useDeck(({ trackPicker }) => trackPicker);
  const { panes, pane, index } = picker;
  const lines = trackChoices(picker).map(({ text }, y) => [
    { text: `${y === index ? '▸' : ' '} ${text}`, bold: y === index },
  ]);
  const { height } = inside(size);
  const top = Math.max(index - height + 1, 0);
  return (
    <Panel
      size={size}
      focused
      title={pane ? `Which agent runs in ${pane.target}?` : 'Track an agent in which pane?'}
    >
      {panes?.length === 0 && <Lines lines={prose(NO_PANES, textWidth(size))} />}
      <Lines lines={lines.slice(top, top + height)} indent={0} />
    </Panel>
  );
}
