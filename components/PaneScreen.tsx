import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { ReactNode } from 'react';
import { excerpt } from '../src/deck/excerpt.ts';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { selectScreen } from '../src/deck/select/screen.ts';
import { widthOf } from '../src/deck/text/cells.ts';
import { span } from '../src/deck/text/line.ts';
import { Panel } from './Panel.tsx';
import { prose } from './prose.ts';
import { useDeck } from './store.ts';

/** The end of a path says the most, so that is what a narrow title keeps. */
function abbreviate(path: string, room: number): string {
  const home = homedir();
  const short = `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
  return widthOf(short) <= room ? short : `…/${basename(path)}`;
}

export function PaneScreen({ rect }: { rect: Rect }): ReactNode {
  const { name, agent, frame, wraps } = useDeck(selectScreen);
  const { lift, focused } = useDeck(({ screenLift, focus }) => ({
    lift: screenLift,
    focused: focus === 'typing',
  }));
  const size = inside(rect);
  if (!agent) {
    return (
      <Panel
        rect={rect}
        title={[span(name)]}
        lines={prose(`${name} has gone. Select another agent.`, size.width)}
      />
    );
  }
  const view = frame && excerpt(frame, { ...size, wraps }, lift);
  const more = [wraps && view?.above && `↑ ${view.above} more`, lift > 0 ? `↓ ${lift} more` : agent.pane];
  const folder = abbreviate(agent.cwd, size.width - widthOf(` ${name} · ${agent.kind} ·  `));
  return (
    <Panel
      rect={rect}
      title={[span(name, 'bold'), span(` · ${agent.kind} · ${folder}`, 'dim')]}
      focused={focused}
      note={[span(more.filter(Boolean).join(' · '), 'dim')]}
      lines={view?.lines ?? prose(agent.unreachable ?? `${name} has no screen to show.`, size.width)}
    />
  );
}
