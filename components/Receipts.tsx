import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { selectReceipts } from '../src/deck/select/receipts.ts';
import { span } from '../src/deck/text/line.ts';
import { mailLines, mailNote, RETRY_QUESTION } from './mail-lines.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

export function Receipts({ rect }: { rect: Rect }): ReactNode {
  const list = useDeck((state) => selectReceipts(state, inside(rect)));
  const focused = useDeck(({ focus }) => focus === 'receipts');
  const asking = useDeck(({ retryAsked }) => retryAsked !== null);
  return (
    <Panel
      rect={rect}
      focused={focused}
      title={heading('Receipts', focused)}
      note={focused && asking ? RETRY_QUESTION : mailNote(list)}
      lines={list.rows.length > 0 ? mailLines(list) : [[span(' Nothing sent yet.', 'dim')]]}
    />
  );
}
