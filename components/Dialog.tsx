import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { selectDialog } from '../src/deck/select/dialog.ts';
import { Panel } from './Panel.tsx';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

export function Dialog({ size }: { size: Size }): ReactNode {
  const dialog = useDeck(selectDialog);
  if (!dialog) return null;

  const { title, rows, subjectCut } = dialog;
  const { height } = inside(size);
  const hidden =
    rows.length > height ? `↓ ${rows.length - height} more` : subjectCut && 'the agent shows only part';
  return (
    <Panel
      size={size}
      title={
        <Text bold color="red">
          {title}
        </Text>
      }
      note={hidden && <Text color="red">{hidden} · use t</Text>}
    >
      {rows.slice(0, height).map(({ part, text }, y) => (
        <Row key={y} paddingLeft={1}>
          <Text bold={part === 'subject'}>{text}</Text>
        </Row>
      ))}
    </Panel>
  );
}
