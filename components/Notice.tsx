import type { ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { selectNotice } from '../src/deck/select/messages.ts';
import { span } from '../src/deck/text/line.ts';
import { Lines } from './Lines.tsx';
import { useDeck } from './store.ts';

export function Notice({ rect }: { rect: Rect }): ReactNode {
  const rows = useDeck(selectNotice);
  const tone = useDeck(({ notice }) => (notice === null ? 'bold' : 'red'));
  return <Lines rect={rect} lines={rows.map((row) => [span(` ${row}`, tone)])} />;
}
