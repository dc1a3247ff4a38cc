import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { type ComposerView, countByWay, type Prospect, selectComposer } from '../src/deck/select/composer.ts';
import { joinLines, type Line, span, type Tone } from '../src/deck/text/line.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

/** A forecast is no delivery, so none of them is green. */
const TONES: Record<Prospect['way'], Tone> = { 'typed now': 'plain', queued: 'yellow', inbox: 'magenta' };
const DOT = span(' · ', 'dim');

/** The count comes first, because a long list of names is cut short. */
function titleOf(to: ComposerView['to'], focused: boolean): Line {
  const names = to.map(({ name, gone }) => (gone ? [span(`${name} (gone)`, 'red')] : heading(name, focused)));
  return [...heading(to.length > 1 ? `To ${to.length}: ` : 'To ', focused), ...joinLines(names, span(', '))];
}

function outlook({ way, why }: Prospect): Line {
  return [span(why ? `${way}: ${why}` : way, TONES[way])];
}

function named(prospect: Prospect): Line {
  return [span('→ ', 'dim'), ...outlook(prospect), DOT, span(prospect.names.join(', '), 'dim')];
}

function counted([way, count]: [Prospect['way'], number]): Line {
  return [span(`${count} ${way}`, TONES[way])];
}

export function Composer({ rect }: { rect: Rect }): ReactNode {
  const { to, prospects, prospectRows, rows, lineCount, empty, namingFile } = useDeck((state) =>
    selectComposer(state, inside(rect).height),
  );
  const focused = useDeck(({ focus }) => focus === 'composer');
  const text =
    empty && !focused ? ['Press Enter to write a message.'] : rows.slice(0, rows.length - prospectRows);
  const size: Line[] = lineCount > 1 ? [[span(`${lineCount} lines`, 'dim')]] : [];
  // What has no row of its own goes in the border.
  const rest = prospects.slice(prospectRows);
  const others = prospects.length > 1 ? countByWay(rest).map(counted) : rest.map(outlook);
  return (
    <Panel
      rect={rect}
      focused={focused}
      title={namingFile ? heading('Insert a file', true) : titleOf(to, focused)}
      note={joinLines([...size, ...others], DOT)}
      lines={[
        ...text.map((row) => [span(' '), span(row, focused ? 'plain' : 'dim')]),
        ...prospects.slice(0, prospectRows).map((prospect) => [span(' '), ...named(prospect)]),
      ]}
    />
  );
}
