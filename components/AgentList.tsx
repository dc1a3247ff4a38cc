import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { type AgentColumns, type AgentRow, selectAgentList } from '../src/deck/select/agents.ts';
import { fit, type Line, span } from '../src/deck/text/line.ts';
import { STATUS_LOOKS } from '../src/delivery/status.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

function agentLine(row: AgentRow, columns: AgentColumns): Line {
  const { look, selected, mail } = row;
  return [
    span(selected ? '▸' : ' ', 'bold', 'cyan'),
    span(row.marked ? '●' : ' ', 'cyan'),
    span(`${look.glyph} `, look.colour),
    ...fit([selected ? span(row.name, 'bold', 'inverse') : span(row.name)], columns.name),
    span(' '),
    ...fit([span(row.kind, 'dim')], columns.kind),
    ...fit([span(look.word, look.colour)], columns.state),
    span(` ${row.age.padStart(3)} `, 'dim'),
    span(mail > 0 ? STATUS_LOOKS.inbox.glyph + mail : '', STATUS_LOOKS.inbox.colour),
  ];
}

export function AgentList({ rect }: { rect: Rect }): ReactNode {
  const { rows, columns, position, total } = useDeck((state) => selectAgentList(state, inside(rect)));
  const focused = useDeck(({ focus }) => focus === 'agents');
  const marked = useDeck((state) => state.marked.length);
  const notes = [marked > 0 && `${marked} marked`, rows.length < total && `${position || '–'} of ${total}`];
  return (
    <Panel
      rect={rect}
      focused={focused}
      title={heading('Agents', focused)}
      note={[span(notes.filter(Boolean).join(' · '), 'dim')]}
      lines={rows.map((row) => agentLine(row, columns))}
    />
  );
}
