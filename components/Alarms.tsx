import type { ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { selectAlarms, troubleRows } from '../src/deck/select/alarms.ts';
import { type Line, span } from '../src/deck/text/line.ts';
import { Lines } from './Lines.tsx';
import { useDeck } from './store.ts';

export function Alarms({ rect }: { rect: Rect }): ReactNode {
  const { shown, more } = useDeck(selectAlarms);
  const trouble = useDeck(troubleRows);
  const lines = [trouble, ...shown.map(({ rows }) => rows)].flatMap((rows) =>
    rows.map((row, index): Line => [span(index === 0 ? ' ! ' : '   ', 'bold', 'red'), span(row, 'red')]),
  );
  const others: Line[] = more > 0 ? [[span(`   and ${more} more`, 'bold', 'red')]] : [];
  return <Lines rect={rect} lines={[...lines, ...others]} />;
}
