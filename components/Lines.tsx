import { Box, Transform } from 'ink';
import { type Context, createContext, type ReactNode, useContext, useLayoutEffect } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import type { Canvas } from '../src/deck/terminal/canvas.ts';
import { fit, type Line, toAnsi } from '../src/deck/text/line.ts';

/**
 * Ink takes every cell of the screen apart and joins it again for each frame, which costs more than all the
 * rest of the deck. Given a canvas, finished rows go straight to it. Without one, Ink draws the same picture.
 */
export const CanvasContext: Context<Canvas | null> = createContext<Canvas | null>(null);

/** Draws lines in a rectangle, cut to fit. */
export function Lines({ rect, lines }: { rect: Rect; lines: Line[] }): ReactNode {
  const { x, y, width, height } = rect;
  const rows = Array.from({ length: height }, (_, row) => toAnsi(fit(lines[row] ?? [], width)));
  const canvas = useContext(CanvasContext);
  useLayoutEffect(() => canvas?.place({ x, y, width, rows }));
  if (canvas) return null;

  // Ink keeps every string that it has ever measured. So it measures a blank, and gets the text afterwards.
  return (
    <Box position="absolute" marginLeft={x} marginTop={y} width={width} height={height}>
      <Transform transform={(_, row) => rows[row] ?? ''}>{' \n'.repeat(height).slice(0, -1)}</Transform>
    </Box>
  );
}
