import type { ReactNode } from 'react';
import { inside, type Rect } from '../src/deck/geometry.ts';
import {
  FALLBACK_INDENT,
  type ReceiptRow,
  type ReceiptsView,
  selectReceipts,
  sharesRow,
} from '../src/deck/select/receipts.ts';
import { widthOf } from '../src/deck/text/cells.ts';
import { fit, type Line, span } from '../src/deck/text/line.ts';
import { STATUS_LOOKS } from '../src/delivery/status.ts';
import { heading, Panel } from './Panel.tsx';
import { useDeck } from './store.ts';

const STATUS_WIDTH = 'unconfirmed'.length;
const WIDTH_FOR_SENDER = 90;

/** Wide enough for its longest value, up to a quarter of the panel. */
function columnWidth(values: string[], panelWidth: number): number {
  return Math.min(Math.max(...values.map(widthOf)), Math.floor(panelWidth / 4));
}

function fallbackLines(row: ReceiptRow, width: number): Line[] {
  const indent = span(' '.repeat(FALLBACK_INDENT));
  const reason = row.reason.map((text) => span(text, STATUS_LOOKS[row.status].colour));
  const command = row.command.map((text) => span(text, 'bold'));
  if (sharesRow(row, width)) return [[indent, ...reason, span(' · ', 'dim'), ...command]];
  return [...reason, ...command].map((part) => [indent, part]);
}

function receiptLines(rows: ReceiptRow[], width: number): Line[] {
  const toWidth = columnWidth(
    rows.map(({ to }) => to),
    width,
  );
  const fromWidth =
    width < WIDTH_FOR_SENDER
      ? 0
      : columnWidth(
          rows.map(({ from }) => `from ${from}  `),
          width,
        );
  return rows.flatMap((row) => {
    const { glyph, colour } = STATUS_LOOKS[row.status];
    const head = [
      span(row.selected ? '▸' : ' ', 'bold', 'cyan'),
      span(glyph, colour),
      span(` ${row.clock} `, 'dim'),
      ...fit([row.selected ? span(row.to, 'bold', 'inverse') : span(row.to)], toWidth),
      span(' '),
      ...fit([span(row.status, colour)], STATUS_WIDTH),
      span(` ${row.time.padStart(4)}  `, 'dim'),
      ...fit([span(`from ${row.from}`, 'dim')], fromWidth),
      span(row.preview),
    ];
    return [head, ...fallbackLines(row, width)];
  });
}

function noteOf({ hiddenWaiting, commandHidden }: ReceiptsView, focused: boolean): string {
  if (commandHidden) return focused ? 'enlarge for the read command' : 'tab shows the read command';
  return hiddenWaiting > 0 ? `${hiddenWaiting} more undelivered` : '';
}

export function Receipts({ rect }: { rect: Rect }): ReactNode {
  const size = inside(rect);
  const view = useDeck((state) => selectReceipts(state, size));
  const focused = useDeck(({ focus }) => focus === 'receipts');
  return (
    <Panel
      rect={rect}
      focused={focused}
      title={heading('Receipts', focused)}
      note={[span(noteOf(view, focused), STATUS_LOOKS.inbox.colour)]}
      lines={
        view.rows.length > 0 ? receiptLines(view.rows, size.width) : [[span(' Nothing sent yet.', 'dim')]]
      }
    />
  );
}
