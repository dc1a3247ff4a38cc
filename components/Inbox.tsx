import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { selectInbox } from '../src/deck/select/inbox.ts';
import { span } from '../src/deck/text/line.ts';
import { mailLines, mailNote, RETRY_QUESTION } from './mail-lines.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

export function Inbox({ rect }: { rect: Rect }): ReactNode {
  const list = useDeck((state) => selectInbox(state, inside(rect)));
  const asking = useDeck(({ retryAsked }) => retryAsked !== null);
  return (
    <Panel
      rect={rect}
      focused
      title={[...heading('Inbox', true), span(' · oldest first', 'dim')]}
      note={asking ? RETRY_QUESTION : mailNote(list)}
      lines={list.rows.length > 0 ? mailLines(list) : [[span(' No message is waiting.', 'dim')]]}
    />
  );
}
