import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { selectReceipts } from '../src/deck/select/receipts.ts';
import { MailList } from './MailList.tsx';
import { Title } from './Panel.tsx';
import { useDeck } from './store.ts';

export function Receipts({ size }: { size: Size }): ReactNode {
  const list = useDeck((state) => selectReceipts(state, inside(size)));
  const focused = useDeck(({ focus }) => focus === 'receipts');
  const title = <Title focused={focused}>Receipts</Title>;
  return <MailList size={size} title={title} focused={focused} list={list} placeholder="Nothing sent yet." />;
}
