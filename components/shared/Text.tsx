import chalk from 'chalk';
import { Text as InkText, type TextProps } from 'ink';
import { Children, type ReactNode } from 'react';
import { printable } from '../../src/deck/text/graphemes.ts';
import type { Line, Tone } from '../../src/deck/text/line.ts';

// Left to guess, Ink's chalk drops bold and inverse under CI=true, and rounds a pane's true colours under
// TERM=screen. NO_COLOR is applied to the output instead, where it can spare bold and inverse.
chalk.level = 3;

interface Props extends TextProps {
  tone?: Tone;
}

/** Ink's Text, kept to one row. Ink lets colour and clipboard sequences in a name through; this does not. */
export function Text({ tone = 'plain', children, ...props }: Props): ReactNode {
  const color = tone === 'plain' || tone === 'dim' ? undefined : tone;
  return (
    <InkText wrap="truncate-end" color={color} dimColor={tone === 'dim'} {...props}>
      {Children.map(children, (child) => (typeof child === 'string' ? printable(child) : child))}
    </InkText>
  );
}

export function Phrases({ line }: { line: Line }): ReactNode {
  return (
    <Text>
      {line.map(
        ({ text, ...look }, index) =>
          text && (
            <Text key={index} {...look}>
              {text}
            </Text>
          ),
      )}
    </Text>
  );
}
