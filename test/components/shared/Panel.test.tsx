import fc from 'fast-check';
import { render } from 'ink-testing-library';
import stringWidth from 'string-width';
import stripAnsi from 'strip-ansi';
import { expect, test } from 'vitest';
import { Panel } from '../../../components/shared/Panel.tsx';
import { Row } from '../../../components/shared/Row.tsx';
import { Text } from '../../../components/shared/Text.tsx';
import { MIXED_TEXT } from '../../deck/fixtures.ts';

test('a panel takes exactly its size, whatever its title, text and note', () => {
  fc.assert(
    fc.property(MIXED_TEXT, MIXED_TEXT, fc.integer({ min: 8, max: 40 }), (one, other, width) => {
      const ink = render(
        <Panel size={{ width, height: 3 }} title={one} notes={[other]}>
          <Row>
            <Text>
              <Text color="red">{one}</Text>
              {other}
            </Text>
          </Row>
        </Panel>,
      );
      const screen = stripAnsi(ink.lastFrame());
      ink.unmount();
      expect(screen.split('\n').map((row) => stringWidth(row))).toEqual([width, width, width]);
      expect(screen).toMatch(/^╭.*╮\n│.*│\n╰.*╯$/);
    }),
  );
});
