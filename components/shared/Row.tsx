import { isDeepStrictEqual } from 'node:util';
import { Box, type BoxProps } from 'ink';
import { memo, type PropsWithChildren, type ReactNode } from 'react';
import type { Line } from '../../src/deck/text/line.ts';
import { Phrases } from './Text.tsx';

/** One row of the screen. It keeps its height when it is empty. */
export function Row(props: PropsWithChildren<BoxProps>): ReactNode {
  return <Box height={1} flexShrink={0} {...props} />;
}

/** A column of a row, which keeps its width when the row is short of room. One of no width is left out. */
export function Cell(props: PropsWithChildren<BoxProps>): ReactNode {
  return props.width === 0 ? null : <Box flexShrink={0} {...props} />;
}

/** Compared by value, so that a key in the composer renders only the line that it changed. */
const LineRow = memo(function LineRow({ line, indent }: { line: Line; indent: number }): ReactNode {
  return (
    <Row paddingLeft={indent}>
      <Phrases line={line} />
    </Row>
  );
}, isDeepStrictEqual);

export function Lines({ lines, indent = 1 }: { lines: Line[]; indent?: number }): ReactNode {
  return lines.map((line, y) => <LineRow key={y} line={line} indent={indent} />);
}
