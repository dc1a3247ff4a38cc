import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { trackChoices } from '../src/deck/select/track.ts';
import { Panel, Title } from './Panel.tsx';
import { Paragraph } from './Paragraph.tsx';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

const NO_PANES =
  'No pane can be tracked: each holds a known agent, or only a shell. Start an agent behind ssh, docker exec or another tmux first.';

export function TrackPicker({ size }: { size: Size }): ReactNode {
  const picker = useDeck(({ trackPicker }) => trackPicker);
  const { width, height } = inside(size);
  const { panes, pane, index } = picker;
  const top = Math.max(index - height + 1, 0);
  const choices = trackChoices(picker).slice(top, top + height);
  const title = pane ? `Which agent runs in ${pane.target}?` : 'Track an agent in which pane?';
  return (
    <Panel size={size} focused title={<Title>{title}</Title>}>
      {panes?.length === 0 && <Paragraph width={width}>{NO_PANES}</Paragraph>}
      {choices.map(({ text }, y) => (
        <Row key={text}>
          <Text bold={top + y === index}>
            {top + y === index ? '▸' : ' '} {text}
          </Text>
        </Row>
      ))}
    </Panel>
  );
}
