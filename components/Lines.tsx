import { Box, Transform } from 'ink';
import type { ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { type Line, toAnsi, truncate } from '../src/deck/text/line.ts';

/**
 * Draws lines in a rectangle, cut to fit. Ink keeps every string that it has ever measured, which live
 * screens would turn into a leak. So it measures a blank of the right height, and gets the text afterwards.
 */
export function Lines({ rect, lines }: { rect: Rect; lines: Line[] }): ReactNode {
  const rows = lines.map((line) => toAnsi(truncate(line, rect.width)));
  return (
    <Box position="absolute" marginLeft={rect.x} marginTop={rect.y} width={rect.width} height={rect.height}>
      <Transform transform={(_, index) => rows[index] ?? ''}>
        {' \n'.repeat(rect.height).slice(0, -1)}
      </Transform>
    </Box>
  );
}
