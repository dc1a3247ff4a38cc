import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { type ComposerView, selectComposer } from '../src/deck/select/composer.ts';
import { joinLines, type Line, span } from '../src/deck/text/line.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

/** The count comes first, because a long list of names is cut short. */
function titleOf(to: ComposerView['to'], focused: boolean): Line {
  const names = to.map(({ name, gone }) => (gone ? [span(`${name} (gone)`, 'red')] : heading(name, focused)));
  return [...heading(to.length > 1 ? `To ${to.length}: ` : 'To ', focused), ...joinLines(names, span(', '))];
}

export function Composer({ rect }: { rect: Rect }): ReactNode {
  const { to, rows, lineCount, empty } = useDeck((state) => selectComposer(state, inside(rect).height));
  const focused = useDeck(({ focus }) => focus === 'composer');
  const shown = empty && !focused ? ['Press Enter to write a message.'] : rows;
  return (
    <Panel
      rect={rect}
      focused={focused}
      title={titleOf(to, focused)}
      note={lineCount > 1 ? [span(`${lineCount} lines`, 'dim')] : []}
      lines={shown.map((row) => [span(' '), span(row, focused ? 'plain' : 'dim')])}
    />
  );
}
