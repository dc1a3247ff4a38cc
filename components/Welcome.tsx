import { Box } from 'ink';
import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { selectWelcome } from '../src/deck/select/notices.ts';
import { wrapProse } from '../src/deck/text/prose.ts';
import { Panel } from './Panel.tsx';
import { Paragraph } from './Paragraph.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

export function Welcome({ size }: { size: Size }): ReactNode {
  const { headline, advice } = useDeck(selectWelcome);
  const { width, height } = inside(size);
  const roomForGaps = advice.flatMap((text) => wrapProse(text, width)).length + advice.length <= height;
  return (
    <Panel size={size} title={<Text bold>{headline}</Text>}>
      {advice.map((text) => (
        <Box key={text} flexDirection="column" flexShrink={0} marginTop={roomForGaps ? 1 : 0}>
          <Paragraph width={width}>{text}</Paragraph>
        </Box>
      ))}
    </Panel>
  );
}
