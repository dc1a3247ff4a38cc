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
import { PlanForm } from './PlanForm.tsx';
import { Row } from './Row.tsx';
import { Separated } from './Separated.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

/** None is green, and none is in the past tense, because nothing has been delivered yet. */
const WAYS: Record<ForecastGroup['way'], { tone: Tone; words: string; brief: string }> = {
  typed: { tone: 'plain', words: 'will be typed', brief: 'to type' },
  queued: { tone: 'yellow', words: 'will be queued', brief: 'to queue' },
  inbox: { tone: 'magenta', words: 'will wait in the inbox', brief: 'to the inbox' },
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
  const { tone, words } = WAYS[way];
  return <Text tone={tone}>{why ? `${words}: ${why}` : words}</Text>;
}

export function Composer({ size }: { size: Size }): ReactNode {
  const { to, forecasts, forecastRows, remarks, rows, form, lineCount, empty, namingFile } = useDeck(
    (state) => selectComposer(state, inside(size).height),
  );
  const focused = useDeck(({ focus }) => focus === 'composer');
  if (form) return <PlanForm size={size} rows={form} />;

  const text = empty && !focused ? [PLACEHOLDER] : rows;
  const inBorder = forecasts.slice(forecastRows);

  const title = namingFile ? <Title>Insert a file</Title> : <Recipients to={to} focused={focused} />;
  const note = (lineCount > 1 || inBorder.length > 0) && (
    <Separated>
      {lineCount > 1 && <Text dimColor>{lineCount} lines</Text>}
      {forecasts.length > 1
        ? countByWay(inBorder).map(([way, count]) => (
            <Text key={way} tone={WAYS[way].tone}>
              {count} {WAYS[way].brief}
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
      {remarks.map(({ text, tone }) => (
        <Row key={text} paddingLeft={1}>
          <Text tone={tone}>{text}</Text>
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
