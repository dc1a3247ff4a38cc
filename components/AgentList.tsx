import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { selectAgentList } from '../src/deck/select/agents.ts';
import { ActivityRow, AgentRow, HeadingRow } from './AgentRow.tsx';
import { Panel, Title } from './Panel.tsx';
import { Separated } from './Separated.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

export function AgentList({ size }: { size: Size }): ReactNode {
  const { rows, columns, position, hiddenProblems } = useDeck((state) =>
    selectAgentList(state, inside(size)),
  );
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
  const note = (marked > 0 || hiddenProblems > 0 || position !== null) && (
    <Separated>
      {marked > 0 && <Text color="cyan">{marked} marked</Text>}
      {hiddenProblems > 0 && (
        <Text color="red">
          {hiddenProblems} more {hiddenProblems === 1 ? 'needs' : 'need'} you
        </Text>
      )}
      {position !== null && <Text dimColor>{position}</Text>}
    </Separated>
  );
  return (
    <Panel size={size} focused={focused} title={title} note={note}>
      {rows.map((row) => {
        if (row.type === 'heading') return <HeadingRow key={row.key} text={row.text} />;
        if (row.type === 'activity') return <ActivityRow key={row.key} {...row.activity} />;
        return <AgentRow key={row.key} {...row.row} {...columns} />;
      })}
    </Panel>
  );
}
