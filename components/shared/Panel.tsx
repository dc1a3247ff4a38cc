import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from '../../src/deck/geometry.ts';
import { Cell, Row } from './Row.tsx';
import { Separated, Text } from './Text.tsx';

export interface PanelProps {
  size: Size;
}

interface Props extends PanelProps {
  /** A string is drawn as a `Title`. */
  title: ReactNode;
  /** Shown in the bottom border, on the right. A string is dim, and whatever is empty or false is left out. */
  notes?: ReactNode[];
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

/** Ink's borders cannot hold a title, so negative margins lay the title and the notes over them. */
export function Panel({ size, title, notes = [], focused = false, children }: Props): ReactNode {
  const shown = notes.filter(Boolean).map((note, index) => (
    <Text key={index} dimColor={typeof note === 'string'}>
      {note}
    </Text>
  ));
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
        <BorderLabel>
          {typeof title === 'string' ? <Title focused={focused}>{title}</Title> : title}
        </BorderLabel>
      </Row>
      <Box flexDirection="column" flexGrow={1} flexBasis={0} overflowY="hidden">
        {children}
      </Box>
      <Row marginBottom={-1} justifyContent="flex-end">
        {shown.length > 0 && (
          <BorderLabel>
            <Separated>{shown}</Separated>
          </BorderLabel>
        )}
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
