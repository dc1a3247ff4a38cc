import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { type HelpRow, helpRows } from '../src/deck/keys/table.ts';
import { fit, type Line, span } from '../src/deck/text/line.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

const ALL_KEYS_WIDTH = 30;
const ONE_KEY_WIDTH = 14;
const WIDTH_FOR_ALL_KEYS = 76;

function helpLine(row: HelpRow, width: number): Line {
  if (!row) return [];
  if ('title' in row) return [span(` ${row.title}`, 'bold')];
  const [keys, column] =
    width < WIDTH_FOR_ALL_KEYS ? [row.keys.slice(0, 1), ONE_KEY_WIDTH] : [row.keys, ALL_KEYS_WIDTH];
  return [span(' '), ...fit([span(keys.join(' '), 'cyan')], column), span(row.help)];
}

export function Help({ rect }: { rect: Rect }): ReactNode {
  const { width, height } = inside(rect);
  const rows = helpRows();
  const lastTop = Math.max(rows.length - height, 0);
  const top = useDeck(({ pageTop }) => Math.min(pageTop, lastTop));
  return (
    <Panel
      rect={rect}
      focused
      title={heading('Keys', true)}
      note={top < lastTop ? [span('↓ more', 'dim')] : []}
      lines={rows.slice(top, top + height).map((row) => helpLine(row, width))}
    />
  );
}
