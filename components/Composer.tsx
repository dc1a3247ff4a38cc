import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import {
  type ComposerView,
  countByWay,
  type ForecastGroup,
  selectComposer,
} from '../src/deck/select/composer.ts';
import type { Tone } from '../src/deck/text/tone.ts';
import { Panel, Title } from './Panel.tsx';
import { Row } from './Row.tsx';
import { Separated } from './Separated.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

/** None is green, because nothing has been delivered yet. */
const TONES: Record<ForecastGroup['way'], Tone> = {
  'typed now': 'plain',
  queued: 'yellow',
  inbox: 'magenta',
};
const PLACEHOLDER = 'Press Enter to write a message.';

/** The count comes first, because a long list of names is cut short. */
function Recipients({ to, focused }: { to: ComposerView['to']; focused: boolean }): ReactNode {
  return (
    <>
      <Title focused={focused}>{to.length > 1 ? `To ${to.length}: ` : 'To '}</Title>
      <Separated by=", ">
        {to.map(({ name, gone }, index) =>
          gone ? (
            <Text key={index} color="red">
              {name} (gone)
            </Text>
          ) : (
            <Title key={index} focused={focused}>
              {name}
            </Title>
          ),
        )}
      </Separated>
    </>
  );
}

function Forecast({ way, why }: ForecastGroup): ReactNode {
  return <Text tone={TONES[way]}>{why ? `${way}: ${why}` : way}</Text>;
}

export function Composer({ size }: { size: Size }): ReactNode {
  const { to, forecasts, forecastRows, rows, lineCount, empty, namingFile } = useDeck((state) =>
    selectComposer(state, inside(size).height),
  );
  const focused = useDeck(({ focus }) => focus === 'composer');
  const text = empty && !focused ? [PLACEHOLDER] : rows.slice(0, rows.length - forecastRows);
  const inBorder = forecasts.slice(forecastRows);

  const title = namingFile ? <Title>Insert a file</Title> : <Recipients to={to} focused={focused} />;
  const note = (lineCount > 1 || inBorder.length > 0) && (
    <Separated>
      {lineCount > 1 && <Text dimColor>{lineCount} lines</Text>}
      {forecasts.length > 1
        ? countByWay(inBorder).map(([way, count]) => (
            <Text key={way} tone={TONES[way]}>
              {count} {way}
            </Text>
          ))
        : inBorder.map((group) => <Forecast key={group.way} {...group} />)}
    </Separated>
  );
  return (
    <Panel size={size} focused={focused} title={title} note={note}>
      {text.map((row, y) => (
        <Row key={y} paddingLeft={1}>
          <Text dimColor={!focused}>{row}</Text>
        </Row>
      ))}
      {forecasts.slice(0, forecastRows).map((group) => (
        <Row key={`${group.way} ${group.why}`} paddingLeft={1}>
          <Text>
            <Text dimColor>→ </Text>
            <Forecast {...group} />
            <Text dimColor> · {group.names.join(', ')}</Text>
          </Text>
        </Row>
      ))}
    </Panel>
  );
}
