import type { ReactNode } from 'react';
import { selectDialog } from '../../src/deck/dialog/view.ts';
import { inside } from '../../src/deck/geometry.ts';
import { Panel, type PanelProps } from '../shared/Panel.tsx';
import { Lines } from '../shared/Row.tsx';
import { Phrases, Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';

export function Dialog({ size }: PanelProps): ReactNode {
  const dialog = useDeck(selectDialog);
  if (!dialog) return null;

  const { lines, subjectCut } = dialog;
  const { height } = inside(size);
  const hidden =
    lines.length > height ? `↓ ${lines.length - height} more` : subjectCut && 'the agent shows only part';
  const title = <Phrases line={[{ text: dialog.title, tone: 'red', bold: true }]} />;
  return (
    <Panel size={size} title={title} notes={[hidden && <Text color="red">{hidden} · use t</Text>]}>
      <Lines lines={lines.slice(0, height)} />
    </Panel>
  );
}
