import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { type DetailRow, selectDetail } from '../src/deck/select/detail.ts';
import { type Line, span, type Tone } from '../src/deck/text/line.ts';
import { STATUS_LOOKS, type StatusLook } from '../src/delivery/status.ts';
import { RETRY_QUESTION } from './mail-lines.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

const TONES: Record<Exclude<DetailRow['kind'], 'status'>, Tone> = {
  heading: 'cyan',
  command: 'bold',
  aside: 'dim',
  plain: 'plain',
};

function detailLine({ kind, gutter, text }: DetailRow, { glyph, colour }: StatusLook): Line {
  const body = kind === 'status' ? span(`${glyph} ${text}`, 'bold', colour) : span(text, TONES[kind]);
  return [span(` ${gutter}`, 'dim'), body];
}

export function Detail({ rect }: { rect: Rect }): ReactNode {
  const view = useDeck((state) => selectDetail(state, inside(rect)));
  const asking = useDeck(({ retryAsked }) => retryAsked !== null);
  if (!view) return null;
  return (
    <Panel
      rect={rect}
      focused
      title={heading(view.title, true)}
      note={asking ? RETRY_QUESTION : [span(view.more ? '↓ more' : '', 'dim')]}
      lines={view.rows.map((row) => detailLine(row, STATUS_LOOKS[view.status]))}
    />
  );
}
