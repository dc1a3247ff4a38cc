import { Children, Fragment, type ReactNode } from 'react';
import { Text } from './Text.tsx';

const DOT = <Text dimColor> · </Text>;

/** Pieces of text with a separator between them. A child that is false or null is skipped. */
export function Separated({ by = DOT, children }: { by?: ReactNode; children: ReactNode }): ReactNode {
  return Children.toArray(children).map((child, index) => (
    <Fragment key={index}>
      {index > 0 && by}
      {child}
    </Fragment>
  ));
}
