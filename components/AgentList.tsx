import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { type AgentColumns, type AgentRow, type Quote, selectAgentList } from '../src/deck/select/agents.ts';
import { fit, joinLines, type Line, type Span, span, type Tone, truncate } from '../src/deck/text/line.ts';
import { STATUS_LOOKS } from '../src/delivery/status.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

function nameSpan({ name, selected, matching, urgent, finished }: AgentRow): Span {
  if (selected) return span(name, 'bold', 'inverse');
  if (!matching) return span(name, 'dim');
  return span(name, urgent || finished ? 'bold' : 'plain');
}

function agentLine(row: AgentRow, columns: AgentColumns): Line {
  const { look, mail, urgent } = row;
  const weight: Tone = urgent ? 'bold' : 'plain';
  const news = row.finished ? [span(' ◆ new', 'bold', 'cyan')] : [];
  return [
    span(row.selected ? '▸' : ' ', 'bold', 'cyan'),
    span(row.marked ? '●' : ' ', 'cyan'),
    span(`${look.glyph} `, look.colour, weight),
    ...fit([nameSpan(row)], columns.name),
    span(' '),
    ...fit([span(row.kind, 'dim')], columns.kind),
    ...fit(
      [span(look.word, look.colour, weight), ...(look.word.length < columns.state - 1 ? news : [])],
      columns.state,
    ),
    span(` ${row.age.padStart(3)} `, urgent ? 'bold' : 'dim'),
    span(mail > 0 ? STATUS_LOOKS.inbox.glyph + mail : '', STATUS_LOOKS.inbox.colour),
  ];
}

function quoteLine({ id, text }: Quote, panelWidth: number): Line {
  const line = [span('    ╰ ', 'dim'), span(id ? `${id} ` : '', STATUS_LOOKS.inbox.colour), span(text)];
  return truncate(line, panelWidth - 1);
}

function dotted(parts: (Span | false)[]): Line {
  return joinLines(
    parts.flatMap((part) => (part ? [[part]] : [])),
    span(' · ', 'dim'),
  );
}

export function AgentList({ rect }: { rect: Rect }): ReactNode {
  const { rows, columns, place, hiddenProblems } = useDeck((state) => selectAgentList(state, inside(rect)));
  const { focused, marked, order, filter } = useDeck(({ focus, marked, order, filter }) => ({
    focused: focus === 'agents',
    marked: marked.length,
    order,
    filter,
  }));
  return (
    <Panel
      rect={rect}
      focused={focused}
      title={dotted([
        ...heading('Agents', focused),
        filter !== '' && span(`/${filter}`, 'bold'),
        order === 'attention' && span('by attention', 'dim'),
      ])}
      note={dotted([
        marked > 0 && span(`${marked} marked`, 'cyan'),
        hiddenProblems > 0 &&
          span(`${hiddenProblems} more ${hiddenProblems === 1 ? 'needs' : 'need'} you`, 'red'),
        place !== null && span(place, 'dim'),
      ])}
      lines={rows.map((row) =>
        'look' in row ? agentLine(row, columns) : quoteLine(row, inside(rect).width),
      )}
    />
  );
}
