import type { ReactNode } from 'react';
import { textWidth } from '../../src/deck/geometry.ts';
import { confirmationLines } from '../../src/deck/pane/draft.ts';
import { excerpt } from '../../src/deck/pane/excerpt.ts';
import { selectScreen } from '../../src/deck/pane/screen.ts';
import { pageOf } from '../../src/deck/shared/mode.ts';
import { dim, prose } from '../../src/deck/text/line.ts';
import { widthOf } from '../../src/system/ansi/width.ts';
import { Panel, type PanelProps } from '../shared/Panel.tsx';
import { Lines } from '../shared/Row.tsx';
import { Phrases, Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';
import { CapturedRow } from './CapturedRow.tsx';

export function PaneScreen({ size }: PanelProps): ReactNode {
  const screen = useDeck(selectScreen);
  const lastName = useDeck(({ selected }) => selected?.name ?? '');
  const scrolled = useDeck(({ screenScroll }) => screenScroll);
  const focused = useDeck(({ focus }) => focus === 'typing');
  const profiles = useDeck((state) => state.profiles.all);
  if (!screen) {
    return (
      <Panel size={size} title={lastName}>
        <Lines lines={prose(`${lastName} has gone. Select another agent.`, textWidth(size))} />
      </Panel>
    );
  }

  const { name, about, pane, unreachable, frame, window } = screen;
  // Not in the selector, which runs at every key: this runs only when the screen has changed.
  const view = frame && excerpt(frame, profiles, window, scrolled);
  const title = <Phrases line={[{ text: name, bold: true }, dim(about)]} />;
  const notes = [
    window.wraps && view?.above && `↑ ${view.above} more`,
    scrolled > 0 ? `↓ ${scrolled} more` : pane,
  ];
  return (
    <Panel size={size} focused={focused} title={title} notes={notes}>
      {view?.rows.map(({ spans }, y) => (
        <CapturedRow key={y} spans={spans} />
      ))}
      {!view && <Lines lines={prose(unreachable ?? `${name} has no screen to show.`, textWidth(size))} />}
    </Panel>
  );
}

/** Shown while keys go to a pane. It is padded because Ink can invert text, but not a box. */
export function TypingBanner({ size }: PanelProps): ReactNode {
  const brief = useDeck((state) => ` Your keys go to ${selectScreen(state)?.name ?? state.selected?.name}`);
  const full = `${brief}, Enter, Esc and Ctrl-C too. Ctrl-] leaves.`;
  const words = widthOf(full) <= size.width ? full : brief;
  const text = words + ' '.repeat(Math.max(size.width - widthOf(words), 0));
  return <Lines lines={[[{ text, bold: true, inverse: true }]]} indent={0} />;
}

const VERBS = { submit: 'Submit', clear: 'Clear' };

export function Confirm({ size }: PanelProps): ReactNode {
  const confirmation = useDeck((state) => state.confirmation);
  const { rows, below } = useDeck((state) => pageOf(state, 'confirm', confirmationLines(state)));
  if (!confirmation) return null;

  const { action, name, draftId } = confirmation;
  const note = [below > 0 && `↓ ${below} more`, draftId && `message ${draftId}`].filter(Boolean).join(' · ');
  const title = `${VERBS[action]} this draft of ${name}?`;
  return (
    <Panel size={size} focused title={title} notes={[note && <Text>{note}</Text>]}>
      <Lines lines={rows} />
    </Panel>
  );
}
