import type { ReactNode } from 'react';
import { inside, type Size } from '../src/deck/geometry.ts';
import { type DetailRow, type DetailView, selectDetail } from '../src/deck/select/detail.ts';
import { OUTCOME_TONES } from '../src/deck/select/outcome.ts';
import { STATUS_STYLES } from '../src/delivery/status-style.ts';
import { RETRY_QUESTION } from './MailList.tsx';
import { OutcomeLabel } from './OutcomeLabel.tsx';
import { Panel, Title } from './Panel.tsx';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

function DetailText({
  kind,
  text,
  status,
  outcome,
}: DetailRow & Pick<DetailView, 'status' | 'outcome'>): ReactNode {
  const { glyph, colour } = STATUS_STYLES[status];
  if (kind === 'status')
    return (
      <Text bold>
        <Text tone={colour}>
          {glyph} {text}
        </Text>
        <OutcomeLabel outcome={outcome} />
      </Text>
    );
  if (kind === 'outcome') return <Text tone={OUTCOME_TONES[outcome ?? 'unknown']}>{text}</Text>;
  if (kind === 'heading') return <Text color="cyan">{text}</Text>;
  return (
    <Text bold={kind === 'command'} dimColor={kind === 'aside'}>
      {text}
    </Text>
  );
}

export function Detail({ size }: { size: Size }): ReactNode {
  const view = useDeck((state) => selectDetail(state, inside(size)));
  const asking = useDeck(({ retryAsked }) => retryAsked !== null);
  if (!view) return null;

  const note = asking ? RETRY_QUESTION : view.more && <Text dimColor>↓ more</Text>;
  return (
    <Panel size={size} focused title={<Title>{view.title}</Title>} note={note}>
      {view.rows.map((row, y) => (
        <Row key={y} paddingLeft={1}>
          <Text>
            <Text dimColor>{row.gutter}</Text>
            <DetailText {...row} status={view.status} outcome={view.outcome} />
          </Text>
        </Row>
      ))}
    </Panel>
  );
}
