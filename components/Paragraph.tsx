import type { ReactNode } from 'react';
import { wrapProse } from '../src/deck/text/prose.ts';
import { Row } from './Row.tsx';
import { Text } from './Text.tsx';

/** Wrapped text inside a margin, with each `command` in colour. */
export function Paragraph({ width, children }: { width: number; children: string }): ReactNode {
  return wrapProse(children, width).map((pieces, y) => (
    <Row key={y} paddingLeft={1}>
      <Text>
        {pieces.map(({ text, isCommand }, index) => (
          <Text key={index} tone={isCommand ? 'cyan' : 'plain'}>
            {text}
          </Text>
        ))}
      </Text>
    </Row>
  ));
}
