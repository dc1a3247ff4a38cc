import type { ComponentType, ReactNode } from 'react';
import { selectHeader } from '../src/deck/status/header.ts';
import type { DeckState } from '../src/deck/store.ts';
import type { Line } from '../src/deck/text/line.ts';
import type { PanelView } from '../src/deck/text/panel.ts';
import { Panel, type PanelProps } from './shared/Panel.tsx';
import { Cell, Lines, Row } from './shared/Row.tsx';
import { Phrases } from './shared/Text.tsx';
import { useDeck } from './shared/use-deck.ts';

/** Draws a panel that holds only lines of text. */
export function textPanel(select: (state: DeckState) => PanelView | null): ComponentType<PanelProps> {
  return function TextPanel({ size }) {
    const view = useDeck(select);
    return view && <Panel size={size} {...view} />;
  };
}

/** Draws as many lines as its region has room for, with no border. */
export function textRows(select: (state: DeckState) => Line[], indent?: number): ComponentType<PanelProps> {
  return function TextRows({ size }) {
    return <Lines lines={useDeck(select).slice(0, size.height)} indent={indent} />;
  };
}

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
