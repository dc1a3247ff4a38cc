import { Box, type BoxProps } from 'ink';
import type { PropsWithChildren, ReactNode } from 'react';

/** One row of the screen. It keeps its height when it is empty. */
export function Row(props: PropsWithChildren<BoxProps>): ReactNode {
  return <Box height={1} flexShrink={0} {...props} />;
}

/** A column of a row, which keeps its width when the row is short of room. One of no width is left out. */
export function Cell(props: PropsWithChildren<BoxProps>): ReactNode {
  return props.width === 0 ? null : <Box flexShrink={0} {...props} />;
}
