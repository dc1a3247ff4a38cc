import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from '../src/deck/geometry.ts';
import { Cell, Row } from './Row.tsx';
import { Text } from './Text.tsx';

interface Props {
  size: Size;
  title: ReactNode;
  /** Shown in the bottom border, on the right. */
  note?: ReactNode;
  focused?: boolean;
  children: ReactNode;
}

/** Padding would leave the border showing, so the gaps beside a label are real spaces. */
const GAP = (
  <Cell>
    <Text> </Text>
  </Cell>
);

function BorderLabel({ children }: { children: ReactNode }): ReactNode {
  return (
    <>
      {GAP}
      <Text>{children}</Text>
      {GAP}
    </>
  );
}

/** Ink's borders cannot hold a title, so negative margins lay the title and the note over them. */
export function Panel({ size, title, note, focused = false, children }: Props): ReactNode {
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
        <BorderLabel>{title}</BorderLabel>
      </Row>
      <Box flexDirection="column" flexGrow={1} flexBasis={0} overflowY="hidden">
        {children}
      </Box>
      <Row marginBottom={-1} justifyContent="flex-end">
        {note ? <BorderLabel>{note}</BorderLabel> : null}
      </Row>
    </Box>
  );
}

/** The focused panel's title is bold as well as coloured, so that it stands out under NO_COLOR too. */
export function Title({ focused = true, children }: { focused?: boolean; children: ReactNode }): ReactNode {
  return (
    <Text bold={focused} tone={focused ? 'cyan' : 'plain'}>
      {children}
    </Text>
  );
}
