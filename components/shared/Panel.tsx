import { Box } from 'ink';
import type { PropsWithChildren, ReactNode } from 'react';
import type { Size } from '../../src/deck/geometry.ts';
import { dim, type Line, separated } from '../../src/deck/text/line.ts';
import { type PanelView, titlePhrase } from '../../src/deck/text/panel.ts';
import { Cell, Lines, Row } from './Row.tsx';
import { Phrases, Text } from './Text.tsx';

export interface PanelProps {
  size: Size;
}

/** Padding would leave the border showing, so the gaps beside a label are real spaces. */
const GAP = (
  <Cell>
    <Text> </Text>
  </Cell>
);

function BorderLabel({ line }: { line: Line }): ReactNode {
  return (
    <>
      {GAP}
      <Phrases line={line} />
      {GAP}
    </>
  );
}

/** Ink's borders cannot hold a title, so negative margins lay the title and the notes over them. */
export function Panel(props: PropsWithChildren<PanelProps & PanelView>): ReactNode {
  const { size, title, notes = [], focused = false, lines = [], indent, children } = props;
  const note = separated(notes.map((each) => (typeof each === 'string' ? dim(each) : each || dim(''))));
  return (
    <Box
      width={size.width}
      height={size.height}
      flexShrink={0}
      flexDirection="column"
      borderStyle="round"
      borderColor={focused ? 'cyan' : undefined}
      borderDimColor={!focused}
    >
      <Row marginTop={-1}>
        <BorderLabel line={typeof title === 'string' ? [titlePhrase(title, focused)] : title} />
      </Row>
      <Box flexDirection="column" flexGrow={1} flexBasis={0} overflowY="hidden">
        <Lines lines={lines} indent={indent} />
        {children}
      </Box>
      <Row marginBottom={-1} justifyContent="flex-end">
        {note.length > 0 && <BorderLabel line={note} />}
      </Row>
    </Box>
  );
}
