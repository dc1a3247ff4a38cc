import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import {
  BRIEF_GUTTER,
  type ConversationRow,
  type Heading,
  selectConversation,
} from '../src/deck/select/conversation.ts';
import { STATUS_STYLES } from '../src/delivery/status-style.ts';
import { OutcomeLabel } from './OutcomeLabel.tsx';
import { Panel, Title } from './Panel.tsx';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

function HeadingText({ time, from, status, outcome, id }: Heading): ReactNode {
  return (
    <Text>
      <Text color="cyan">{BRIEF_GUTTER}</Text>
      <Text dimColor>{time}</Text>
      <Text bold>{from}</Text>
      {status && (
        <Text tone={STATUS_STYLES[status].colour}>{`  ${STATUS_STYLES[status].glyph} ${status}`}</Text>
      )}
      <OutcomeLabel outcome={outcome} />
      <Text dimColor>{`  ${id}`}</Text>
    </Text>
  );
}

/** Matches are inverted or underlined as well as coloured, so that they stand out under NO_COLOR too. */
function RowText({ row }: { row: ConversationRow }): ReactNode {
  if ('heading' in row) return <HeadingText {...row.heading} />;
  return (
    <Text>
      {row.isBrief && <Text color="cyan">{BRIEF_GUTTER}</Text>}
      {row.pieces.map(({ text, match }, index) => (
        <Text
          key={index}
          tone={match ? 'yellow' : row.tone}
          bold={match !== null}
          inverse={match === 'current'}
          underline={match === 'other'}
        >
          {text}
        </Text>
      ))}
    </Text>
  );
}

export function Conversation({ size }: { size: Size }): ReactNode {
  const view = useDeck((state) => selectConversation(state, inside(size)));
  const focused = useDeck(({ focus }) => focus === 'conversation');
  if (!view) return null;

  const { title, rows, placeholder, notes, trouble } = view;
  const note = (notes.length > 0 || trouble) && (
    <>
      <Text dimColor>{[...notes, ...(trouble ? [''] : [])].join(' · ')}</Text>
      {trouble && <Text tone="red">{trouble}</Text>}
    </>
  );
  return (
    <Panel size={size} focused={focused} title={<Title focused={focused}>{title}</Title>} note={note}>
      {rows.map((row, y) => (
        <Row key={y} paddingLeft={1}>
          <RowText row={row} />
        </Row>
      ))}
      {rows.length === 0 && (
        <Row paddingLeft={1}>
          <Text dimColor>{placeholder}</Text>
        </Row>
      )}
    </Panel>
  );
}
