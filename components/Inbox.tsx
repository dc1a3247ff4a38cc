import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { selectInbox } from '../src/deck/select/inbox.ts';
import { MailList } from './MailList.tsx';
import { Title } from './Panel.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

const TITLE = (
  <>
    <Title>Inbox</Title>
    <Text dimColor> · oldest first</Text>
  </>
);

export function Inbox({ size }: { size: Size }): ReactNode {
  const list = useDeck((state) => selectInbox(state, inside(size)));
  return <MailList size={size} title={TITLE} focused list={list} placeholder="No message is waiting." />;
}
