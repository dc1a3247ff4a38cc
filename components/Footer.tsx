import type { ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { selectHints } from '../src/deck/keys/table.ts';
import { type Line, lineWidth, span } from '../src/deck/text/line.ts';
import { Lines } from './Lines.tsx';
import { useDeck } from './store.ts';

export function Footer({ rect }: { rect: Rect }): ReactNode {
  const hints = useDeck(selectHints).map(
    ([keys, label]): Line => [span(` ${keys} `, 'cyan'), span(label, 'dim'), span(' ')],
  );
  // The last hint leads to the others, so it is the one that stays.
  while (hints.length > 1 && lineWidth(hints.flat()) > rect.width) hints.splice(-2, 1);
  return <Lines rect={rect} lines={[hints.flat()]} />;
}
