import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { confirmRows } from '../src/deck/select/confirm.ts';
import { pageOf } from '../src/deck/text/pager.ts';
import { Panel, Title } from './Panel.tsx';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

const VERBS = { submit: 'Submit', clear: 'Clear' };

export function Confirm({ size }: { size: Size }): ReactNode {
  const confirmation = useDeck((state) => state.confirmation);
  const { rows, below } = useDeck((state) => pageOf(confirmRows(state), state.pageTop, inside(size).height));
  if (!confirmation) return null;

  const { action, name, draftId } = confirmation;
  const note = [below > 0 && `↓ ${below} more`, draftId && `message ${draftId}`].filter(Boolean).join(' · ');
  return (
    <Panel
      size={size}
      focused
      title={
        <Title>
          {VERBS[action]} this draft of {name}?
        </Title>
      }
      note={note}
    >
      {rows.map(({ text, isWarning }, y) => (
        <Row key={y} paddingLeft={1}>
          <Text tone={isWarning ? 'red' : 'plain'}>{text}</Text>
        </Row>
      ))}
    </Panel>
  );
}
