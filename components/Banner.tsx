import type { ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { selectScreen } from '../src/deck/select/screen.ts';
import { widthOf } from '../src/deck/text/cells.ts';
import { span } from '../src/deck/text/line.ts';
import { Lines } from './Lines.tsx';
import { useDeck } from './store.ts';

export function Banner({ rect }: { rect: Rect }): ReactNode {
  const name = useDeck((state) => selectScreen(state).name);
  const brief = ` Your keys go to ${name}`;
  const full = `${brief}, Enter, Esc and Ctrl-C too. Ctrl-] leaves.`;
  const text = widthOf(full) <= rect.width ? full : brief;
  const padding = ' '.repeat(Math.max(rect.width - widthOf(text), 0));
  return <Lines rect={rect} lines={[[span(text + padding, 'bold', 'inverse')]]} />;
}
