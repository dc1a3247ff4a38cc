import type { Evidence, Status } from '../../message/progress.ts';
import { isOpen } from '../../message/progress.ts';
import type { Receipt } from '../../message/receipt.ts';
import type { TimelineEvent } from '../../message/timeline.ts';
import { oneLine, stripControls } from '../../screen/plain.ts';
import { formatClock } from '../../time.ts';
import type { Size } from '../geometry.ts';
import type { Opened } from '../store/mail.ts';
import type { DeckState } from '../store/state.ts';
import { type Pages, rowsFrom, scroll } from '../text/pager.ts';
import { wrapLine } from '../text/wrap.ts';
import { hasFailed, reasonOf, timeOf, wrapCommand } from './mail-rows.ts';

export interface DetailRow {
  kind: 'status' | 'failure' | 'heading' | 'command' | 'aside' | 'plain';
  /** Drawn dim, before the text. */
  gutter: string;
  text: string;
}

export interface DetailView {
  title: string;
  status: Status;
  failed: boolean;
  rows: DetailRow[];
  more: boolean;
}

const MARGINS = 2;
const BLANK: DetailRow = { kind: 'plain', gutter: '', text: '' };
const WIDTH_FOR_TABLE = 60;

const PROOF_HEADINGS: Record<Evidence['kind'], string> = {
  echo: 'Proof, from its screen',
  transcript: 'Proof, from its transcript',
  read: 'Proof, from its read',
};

function paragraph(kind: DetailRow['kind'], text: string, width: number, gutter = ''): DetailRow[] {
  return wrapLine(text, width - gutter.length).map((row) => ({ kind, gutter, text: row }));
}

function section(heading: string, rows: DetailRow[]): DetailRow[] {
  return rows.length > 0 ? [BLANK, { ...BLANK, kind: 'heading', text: heading }, ...rows] : [];
}

function timelineRows(timeline: TimelineEvent[], width: number): DetailRow[] {
  const kindWidth = width < WIDTH_FOR_TABLE ? 0 : Math.max(...timeline.map(({ kind }) => kind.length));
  return timeline.flatMap(({ at, kind, detail }) => {
    const clock = `${formatClock(at, { seconds: true })}  `;
    const [first = '', ...rest] = wrapLine(
      `${kind.padEnd(kindWidth)}  ${oneLine(detail)}`.trimEnd(),
      width - clock.length,
    );
    const hang = ' '.repeat(clock.length + (kindWidth && kindWidth + 2));
    return [
      { ...BLANK, gutter: clock, text: first },
      ...(rest.length > 0 ? paragraph('plain', rest.join(''), width, hang) : []),
    ];
  });
}

function statusText(receipt: Receipt, now: number): string {
  const time = timeOf(receipt, now);
  return time ? `${receipt.status} ${isOpen(receipt.status) ? 'for' : 'in'} ${time}` : receipt.status;
}

function commandRows(receipt: Receipt, width: number): DetailRow[] {
  if (!isOpen(receipt.status)) return [];
  return wrapCommand(receipt, width).map((text) => ({ ...BLANK, kind: 'command', text }));
}

/** All but the text, which comes last because it may be very long. */
function factRows({ receipt, timeline }: Opened, width: number, now: number): DetailRow[] {
  const { evidence, notes } = receipt;
  const proof = evidence?.lines.flatMap((line) => paragraph('plain', stripControls(line), width, '│ '));
  return [
    { ...BLANK, kind: 'status', text: statusText(receipt, now) },
    ...paragraph(hasFailed(receipt) ? 'failure' : 'plain', reasonOf(receipt), width),
    ...commandRows(receipt, width),
    ...section(evidence ? PROOF_HEADINGS[evidence.kind] : '', proof ?? []),
    ...section(
      'Notes',
      notes.flatMap((note) => paragraph('plain', oneLine(note), width)),
    ),
    ...section('Timeline', timelineRows(timeline, width)),
    BLANK,
    { ...BLANK, kind: 'heading', text: 'Text' },
  ];
}

/**
 * Everything above the text is one block, so that a timeline which grows does not move the text under a
 * reader.
 */
export function pagesOf(opened: Opened, size: Size, now: number): Pages<DetailRow> {
  const width = size.width - MARGINS;
  const facts = factRows(opened, width, now);
  return {
    blocks: 1 + opened.blocks.length,
    rowsOf: (block) => (block === 0 ? facts : paragraph('plain', opened.blocks[block - 1] ?? '', width)),
  };
}

/** Half a command could be copied and run. Only one that is taller than the panel is shown in parts. */
function withoutCutCommand(rows: DetailRow[], commandHeight: number, height: number): DetailRow[] {
  const inView = rows.filter(({ kind }) => kind === 'command').length;
  if (inView === commandHeight || commandHeight > height) return rows;
  const first = rows.findIndex(({ kind }) => kind === 'command');
  const pointer: DetailRow = { ...BLANK, kind: 'aside', text: 'scroll for the read command' };
  return rows.map((row, y) => (row.kind !== 'command' ? row : y === first ? pointer : BLANK));
}

export function selectDetail({ opened, now }: DeckState, size: Size): DetailView | null {
  if (!opened) return null;
  const { receipt } = opened;
  const pages = pagesOf(opened, size, now);
  const rows = rowsFrom(pages, scroll(pages, opened.top, 0, size.height), size.height + 1);
  const commandHeight = commandRows(receipt, size.width - MARGINS).length;
  return {
    title: `${receipt.id} · ${receipt.from} → ${receipt.to}`,
    status: receipt.status,
    failed: hasFailed(receipt),
    rows: withoutCutCommand(rows.slice(0, size.height), commandHeight, size.height),
    more: rows.length > size.height,
  };
}
