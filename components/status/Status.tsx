import type { ReactNode } from 'react';
import { alarmLines } from '../../src/deck/status/alarms.ts';
import { selectHeader } from '../../src/deck/status/header.ts';
import { noticeLines, selectWelcome } from '../../src/deck/status/notices.ts';
import { Panel, type PanelProps } from '../shared/Panel.tsx';
import { Cell, Lines, Row } from '../shared/Row.tsx';
import { Phrases, Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';

export function Header(): ReactNode {
  const { left, right } = useDeck(selectHeader);
  return (
    <Row justifyContent="space-between">
      <Phrases line={left} />
      <Cell>
        <Phrases line={right} />
      </Cell>
    </Row>
  );
}

export function Alarms(): ReactNode {
  return <Lines lines={useDeck(alarmLines)} />;
}

export function Notice({ size }: PanelProps): ReactNode {
  return <Lines lines={useDeck(noticeLines).slice(0, size.height)} />;
}

export function Welcome({ size }: PanelProps): ReactNode {
  const { headline, lines } = useDeck(selectWelcome);
  return (
    <Panel size={size} title={<Text bold>{headline}</Text>}>
      <Lines lines={lines} />
    </Panel>
  );
}
