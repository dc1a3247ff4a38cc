import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { confirmRows } from '../src/deck/select/confirm.ts';
import { span } from '../src/deck/text/line.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

const VERBS = { submit: 'Submit', clear: 'Clear' };

export function Confirm({ rect }: { rect: Rect }): ReactNode {
  const { height } = inside(rect);
  const confirmation = useDeck((state) => state.confirmation);
  const rows = useDeck(confirmRows);
  const lastTop = Math.max(rows.length - height, 0);
  const top = useDeck(({ pageTop }) => Math.min(pageTop, lastTop));
  if (!confirmation) return null;

  const { action, name, draftId } = confirmation;
  const notes = [top < lastTop && `↓ ${lastTop - top} more`, draftId && `message ${draftId}`];
  return (
    <Panel
      rect={rect}
      focused
      title={heading(`${VERBS[action]} this draft of ${name}?`, true)}
      note={[span(notes.filter(Boolean).join(' · '))]}
      lines={rows
        .slice(top, top + height)
        .map(({ text, isWarning }) => [span(` ${text}`, isWarning ? 'red' : 'plain')])}
    />
  );
}
