import type { ReactNode } from 'react';
import type { Size } from '../src/deck/geometry.ts';
import { type MailListView, outOfViewNote } from '../src/deck/select/mail-list.ts';
import { STATUS_STYLES } from '../src/delivery/status-style.ts';
import { MailRow } from './MailRow.tsx';
import { Panel } from './Panel.tsx';
import { Row } from './Row.tsx';
import { useDeck } from './store.ts';
import { Text } from './Text.tsx';

/** It stays in the border for as long as `y` would answer it. */
export const RETRY_QUESTION: ReactNode = (
  <Text bold color="red">
    may have arrived: retry? y/n
  </Text>
);

interface Props {
  size: Size;
  title: ReactNode;
  focused: boolean;
  list: MailListView;
  /** Shown in place of an empty list. */
  placeholder: string;
}

/** The panel that the receipts and the inbox share. */
export function MailList({ size, title, focused, list, placeholder }: Props): ReactNode {
  const asking = useDeck(({ retryAsked }) => focused && retryAsked !== null);
  const outOfView = outOfViewNote(list);
  const note = asking
    ? RETRY_QUESTION
    : outOfView && <Text tone={STATUS_STYLES.inbox.colour}>{outOfView}</Text>;
  return (
    <Panel size={size} focused={focused} title={title} note={note}>
      {list.rows.map((row) => (
        <MailRow key={row.id} row={row} columns={list.columns} selected={row.id === list.selected} />
      ))}
      {list.rows.length === 0 && (
        <Row paddingLeft={1}>
          <Text dimColor>{placeholder}</Text>
        </Row>
      )}
    </Panel>
  );
}
