import type { MailList } from '../src/deck/select/mail-list.ts';
import { type Columns, type MailRow, STATUS_WIDTH, sharesRow } from '../src/deck/select/mail-rows.ts';
import { fit, type Line, span, truncate } from '../src/deck/text/line.ts';
import { STATUS_LOOKS } from '../src/delivery/status.ts';

/** It stays on the border for as long as `y` would answer it. */
export const RETRY_QUESTION: Line = [span('may have arrived: retry? y/n', 'bold', 'red')];

function standing({ status, to, tally }: MailRow, columns: Columns, selected: boolean): Line {
  const { colour } = STATUS_LOOKS[status];
  const cursor = selected ? (['bold', 'inverse'] as const) : [];
  if (tally) return fit([span(tally, colour, ...cursor)], columns.to + 1 + STATUS_WIDTH);
  return [...fit([span(to, ...cursor)], columns.to), span(' '), ...fit([span(status, colour)], STATUS_WIDTH)];
}

function headLine(row: MailRow, columns: Columns, selected: boolean): Line {
  const { glyph, colour } = STATUS_LOOKS[row.status];
  const delivered = row.status === 'delivered';
  return [
    span(selected ? '▸' : ' ', 'bold', 'cyan'),
    ...(row.member
      ? [span(`      ${glyph} `, colour)]
      : [span(glyph, colour), span(` ${row.clock} `, 'dim')]),
    ...standing(row, columns, selected),
    span(` ${row.time.padStart(4)}  `, 'dim'),
    ...fit([span(row.from, 'dim')], columns.from),
    ...truncate([span(row.text, row.member && !delivered ? colour : 'plain')], columns.text),
  ];
}

function fallbackLines(row: MailRow, width: number): Line[] {
  const indent = span(' '.repeat(row.indent));
  const reason = row.reason.map((text) => span(text, STATUS_LOOKS[row.status].colour));
  const command = row.command.map((text) => span(text));
  if (sharesRow(row, width)) return [[indent, ...reason, span(' · ', 'dim'), ...command]];
  return [...reason, ...command].map((part) => [indent, part]);
}

export function mailLines({ rows, columns, selected }: MailList): Line[] {
  return rows.flatMap((row) => [
    headLine(row, columns, row.id === selected),
    ...fallbackLines(row, columns.panel),
  ]);
}

/** What the panel has no room for. */
export function mailNote({ hiddenWaiting, commandHidden, selected }: MailList): Line {
  const { colour } = STATUS_LOOKS.inbox;
  if (commandHidden) return [span(`${selected ? 'enter' : 'tab'} shows the read command`, colour)];
  return hiddenWaiting > 0 ? [span(`${hiddenWaiting} more undelivered`, colour)] : [];
}
