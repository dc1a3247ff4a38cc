import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { fit, type Line, lineWidth, span, type Tone, truncate } from '../src/deck/text/line.ts';
import { Lines } from './Lines.tsx';

interface Props {
  rect: Rect;
  title: Line;
  /** Set into the bottom border, on the right. */
  note?: Line;
  focused?: boolean;
  lines: Line[];
}

function label(line: Line, room: number): Line {
  return lineWidth(line) === 0 ? [] : [span(' '), ...truncate(line, room - 2), span(' ')];
}

/** Ink's own borders cannot hold a title. */
export function Panel({ rect, title, note = [], focused = false, lines }: Props): ReactNode {
  const { width, height } = inside(rect);
  const tone: Tone = focused ? 'cyan' : 'dim';
  const rule = (beside: Line): string => '─'.repeat(width - lineWidth(beside));
  const above = label(title, width);
  const below = label(note, width);
  const side = span('│', tone);
  return (
    <Lines
      rect={rect}
      lines={[
        [span('╭', tone), ...above, span(`${rule(above)}╮`, tone)],
        ...Array.from({ length: height }, (_, y) => [side, ...fit(lines[y] ?? [], width), side]),
        [span(`╰${rule(below)}`, tone), ...below, span('╯', tone)],
      ]}
    />
  );
}

/** The focused panel's title is bold as well as coloured, so that it shows without colour too. */
export function heading(text: string, focused: boolean): Line {
  return [focused ? span(text, 'bold', 'cyan') : span(text)];
}
