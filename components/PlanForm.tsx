import type { ReactNode } from 'react';
import type { Size } from '../src/deck/geometry.ts';
import { type FormRow, LABEL_WIDTH, VALUE_WIDTH } from '../src/deck/select/plan-form.ts';
import { Panel, Title } from './Panel.tsx';
import { Cell, Row } from './Row.tsx';
import { Text } from './Text.tsx';

export function PlanForm({ size, rows }: { size: Size; rows: FormRow[] }): ReactNode {
  return (
    <Panel size={size} focused title={<Title>When it goes, and when its answer is due</Title>}>
      {rows.map(({ label, value, aside, isCurrent }, y) => (
        <Row key={y} paddingLeft={1}>
          <Cell width={LABEL_WIDTH}>
            <Text bold={isCurrent} tone={isCurrent ? 'cyan' : 'plain'}>
              {isCurrent ? '▸' : ' '} {label}
            </Text>
          </Cell>
          <Cell minWidth={VALUE_WIDTH} marginRight={1}>
            <Text>{value}</Text>
          </Cell>
          <Text dimColor>{aside}</Text>
        </Row>
      ))}
    </Panel>
  );
}
