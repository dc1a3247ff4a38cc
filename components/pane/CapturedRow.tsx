import { isDeepStrictEqual } from 'node:util';
import { foregroundColorNames } from 'chalk';
import { memo, type ReactNode } from 'react';
import type { Span } from '../../src/system/ansi/rows.ts';
import type { Colour } from '../../src/system/ansi/style.ts';
import { Row } from '../shared/Row.tsx';
import { Text } from '../shared/Text.tsx';

/** The terminal's own sixteen, in order. chalk also lists bright black as "gray" and "grey". */
const PALETTE = foregroundColorNames.filter((name) => name !== 'gray' && name !== 'grey');

function inkColour(colour: Colour): string | undefined {
  return typeof colour === 'number' ? (PALETTE[colour] ?? `ansi256(${colour})`) : (colour ?? undefined);
}

/**
 * A row of an agent's screen, in the agent's own colours. Each capture has new spans, so they are compared by
 * value.
 */
export const CapturedRow = memo(function CapturedRow({ spans }: { spans: Span[] }): ReactNode {
  return (
    <Row>
      <Text>
        {spans.map(({ text, style: { fg, bg, dim, ...emphasis } }, index) => (
          <Text
            key={index}
            color={inkColour(fg)}
            backgroundColor={inkColour(bg)}
            dimColor={dim}
            {...emphasis}
          >
            {text}
          </Text>
        ))}
      </Text>
    </Row>
  );
}, isDeepStrictEqual);
