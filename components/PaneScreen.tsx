import { homedir } from 'node:os';
import type { ReactNode } from 'react';
import { excerpt } from '../src/deck/excerpt.ts';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { selectScreen } from '../src/deck/select/screen.ts';
import { span } from '../src/deck/text/line.ts';
import { Panel } from './Panel.tsx';
import { prose } from './prose.ts';
import { useDeck } from './store.ts';

function abbreviate(path: string): string {
  const home = homedir();
  return `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export function PaneScreen({ rect }: { rect: Rect }): ReactNode {
  const { name, agent, frame } = useDeck(selectScreen);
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
  return (
    <Panel
      rect={rect}
      title={[span(name, 'bold'), span(` · ${agent.kind} · ${abbreviate(agent.cwd)}`, 'dim')]}
      note={[span(agent.pane, 'dim')]}
      lines={frame ? excerpt(frame, size) : prose(`${name} has no screen to show.`, size.width)}
    />
  );
}
