import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { selectReply } from '../src/deck/select/reply.ts';
import { span } from '../src/deck/text/line.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

export function Reply({ rect }: { rect: Rect }): ReactNode {
  const view = useDeck((state) => selectReply(state, inside(rect)));
  if (!view) return null;
  return (
    <Panel
      rect={rect}
      focused
      title={heading(`The last answer of ${view.name}`, true)}
      note={[span(view.more ? '↓ more' : '', 'dim')]}
      lines={view.rows.map((row) => [span(` ${row}`)])}
    />
  );
}
