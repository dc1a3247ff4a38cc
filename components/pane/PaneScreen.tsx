import { isDeepStrictEqual } from 'node:util';
import { foregroundColorNames } from 'chalk';
import { memo, type ReactNode } from 'react';
import { excerpt } from '../../src/deck/pane/excerpt.ts';
import { selectScreen } from '../../src/deck/pane/screen.ts';
import type { Span } from '../../src/system/ansi/rows.ts';
import type { Colour } from '../../src/system/ansi/style.ts';
import { Panel, type PanelProps } from '../shared/Panel.tsx';
import { Row } from '../shared/Row.tsx';
import { Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';

/** The terminal's own sixteen, in order. chalk also lists bright black as "gray" and "grey". */
const PALETTE = foregroundColorNames.filter((name) => name !== 'gray' && name !== 'grey');

export function PaneScreen({ size }: PanelProps): ReactNode {
  const { frame, window, notes = [], ...view } = useDeck(selectScreen);
  const scrolled = useDeck(({ screenScroll }) => screenScroll);
  const profiles = useDeck((state) => state.profiles.all);
  // Not in the selector, which runs at every key: this runs only when the screen has changed.
  const { rows, above } = frame ? excerpt(frame, profiles, window, scrolled) : { rows: [], above: 0 };
  return (
    <Panel size={size} {...view} notes={[window.wraps && above > 0 ? `↑ ${above} more` : '', ...notes]}>
      {rows.map(({ spans }, y) => (
        <CapturedRow key={y} spans={spans} />
      ))}
    </Panel>
  );
}

function inkColour(colour: Colour): string | undefined {
  return typeof colour === 'number' ? (PALETTE[colour] ?? `ansi256(${colour})`) : (colour ?? undefined);
}

/** A row of an agent's screen, in its own colours. Each capture has new spans, so they are compared by value. */
export const CapturedRow = memo(function CapturedRow({ spans }: { spans: Span[] }): ReactNode {
  return (
    <Row>
      <Text>
        {spans.map(({ text, style: { fg, bg, dim, ...emphasis } }, index) => (
          <Text
            key={index}
            color={inkColour(fg)}
            backgroundColor={inkColour(bg)}
            dimColor={dim}
            {...emphasis}
          >
            {text}
          </Text>
        ))}
      </Text>
    </Row>
  );
}, isDeepStrictEqual);
