import type { ReactNode } from 'react';
import { type FormRow, LABEL_WIDTH, VALUE_WIDTH } from '../../src/deck/composer/form.ts';
import { selectComposer, selectRecipients } from '../../src/deck/composer/view.ts';
import { inside } from '../../src/deck/geometry.ts';
import { promptTail } from '../../src/deck/shared/prompt.ts';
import { Panel, type PanelProps, Title } from '../shared/Panel.tsx';
import { Cell, Lines, Row } from '../shared/Row.tsx';
import { Phrases, Separated, Text } from '../shared/Text.tsx';
import { useDeck } from '../shared/use-deck.ts';

/** The count comes first, because a long list of names is cut short. */
function Recipients({ focused }: { focused: boolean }): ReactNode {
  const to = useDeck(selectRecipients);
  const names = to.map(({ name, gone }, index) => (
    <Text key={index}>
      {gone ? <Text color="red">{name} (gone)</Text> : <Title focused={focused}>{name}</Title>}
    </Text>
  ));
  return (
    <>
      <Title focused={focused}>{to.length > 1 ? `To ${to.length}: ` : 'To '}</Title>
      <Separated by=", ">{names}</Separated>
    </>
  );
}

function Field({ label, value, aside, isCurrent }: FormRow): ReactNode {
  return (
    <Row paddingLeft={1}>
      <Cell width={LABEL_WIDTH}>
        <Title focused={isCurrent}>{`${isCurrent ? '▸' : ' '} ${label}`}</Title>
      </Cell>
      <Cell minWidth={VALUE_WIDTH} marginRight={1}>
        <Text>{value}</Text>
      </Cell>
      <Text dimColor>{aside}</Text>
    </Row>
  );
}

export function Composer({ size }: PanelProps): ReactNode {
  const view = useDeck((state) => selectComposer(state, inside(size).height));
  const focused = useDeck(({ focus }) => focus === 'composer');
  if (view.shows === 'form') {
    return (
      <Panel size={size} focused title="When it goes, and when its answer is due">
        {view.rows.map((row, y) => (
          <Field key={y} {...row} />
        ))}
      </Panel>
    );
  }

  const title = view.shows === 'file name' ? 'Insert a file' : <Recipients focused={focused} />;
  const notes = view.notes.map((note) => <Phrases key={note.text} line={[note]} />);
  return (
    <Panel size={size} focused={focused} title={title} notes={notes}>
      <Lines lines={view.rows} />
    </Panel>
  );
}

/** A filter, a search or a new name. It takes the place of the composer. */
export function Prompt({ size }: PanelProps): ReactNode {
  const title = useDeck(({ prompt }) => prompt?.title);
  const text = useDeck(promptTail);
  return (
    <Panel size={size} focused title={title}>
      <Lines lines={[[{ text }]]} />
    </Panel>
  );
}
