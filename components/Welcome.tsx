import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import { selectWelcome } from '../src/deck/select/messages.ts';
import { span } from '../src/deck/text/line.ts';
import { Panel } from './Panel.tsx';
import { prose } from './prose.ts';
import { useDeck } from './store.ts';

export function Welcome({ rect }: { rect: Rect }): ReactNode {
  const { headline, advice } = useDeck(selectWelcome);
  const { width, height } = inside(rect);
  const paragraphs = advice.map((text) => prose(text, width));
  const spaced = paragraphs.flatMap((paragraph) => [[], ...paragraph]);
  return (
    <Panel
      rect={rect}
      title={[span(headline, 'bold')]}
      lines={spaced.length <= height ? spaced : paragraphs.flat()}
    />
  );
}
