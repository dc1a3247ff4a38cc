import type { ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { Receipts } from './Receipts.tsx';

export function Detail({ rect }: { rect: Rect }): ReactNode {
  return <Receipts rect={rect} />;
}
