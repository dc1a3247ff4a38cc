import type { ReactNode } from 'react';
import { excerpt } from '../src/deck/excerpt.ts';
import { inside, type Size } from '../src/deck/geometry.ts';
import { placeOf, selectScreen } from '../src/deck/select/screen.ts';
import { CapturedRow } from './CapturedRow.tsx';
import { Panel } from './Panel.tsx';
import { Paragraph } from './Paragraph.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

export function PaneScreen({ size }: { size: Size }): ReactNode {
  const { name, agent, frame, wraps } = useDeck(selectScreen);
  const scrolled = useDeck(({ screenScroll }) => screenScroll);
  const focused = useDeck(({ focus }) => focus === 'typing');
  const { width, height } = inside(size);
  if (!agent) {
    return (
      <Panel size={size} title={name}>
        <Paragraph width={width}>{`${name} has gone. Select another agent.`}</Paragraph>
      </Panel>
    );
  }

  const profiles = useDeck((state) => state.profiles.all);
  const view = frame && excerpt(frame, profiles, { width, height, wraps }, scrolled);
  const place = placeOf(agent, ` ${name} · ${agent.kind} ·  `, width);
  const title = (
    <>
      <Text bold>{name}</Text>
      <Text dimColor>
        {' '}
        · {agent.kind} · {place}
      </Text>
    </>
  );
  const notes = [
    wraps && view?.above && `↑ ${view.above} more`,
    scrolled > 0 ? `↓ ${scrolled} more` : agent.pane,
  ];
  const note = notes.filter(Boolean).join(' · ');
  return (
    <Panel size={size} focused={focused} title={title} note={note && <Text dimColor>{note}</Text>}>
      {view ? (
        view.rows.map(({ spans }, y) => <CapturedRow key={y} spans={spans} />)
      ) : (
        <Paragraph width={width}>{agent.unreachable ?? `${name} has no screen to show.`}</Paragraph>
      )}
    </Panel>
  );
}
