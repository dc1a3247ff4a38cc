import { type Evidence, isOpen, type Status } from '../../delivery/progress.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import type { TimelineEvent } from '../../ledger/messages.ts';
import { oneLine, stripControls } from '../../system/ansi/plain.ts';
import { formatClock } from '../../system/time.ts';
import type { Outcome } from '../../turns/turn.ts';
import type { Size } from '../geometry.ts';
import type { Opened } from '../store/mail.ts';
import type { DeckState } from '../store/state.ts';
import { type Pages, rowsFrom, scroll } from '../text/pager.ts';
import { wrapLine } from '../text/wrap.ts';
import { reasonOf, timeOf, wrapCommand } from './mail-rows.ts';

export interface DetailRow {
  kind: 'status' | 'outcome' | 'heading' | 'command' | 'aside' | 'plain';
  /** Drawn dim, before the text. */
  gutter: string;
  text: string;
}

export interface DetailView {
  title: string;
  status: Status;
  outcome: Outcome | null;
  rows: DetailRow[];
  more: boolean;
}

const MARGINS = 2;
const BLANK: DetailRow = { kind: 'plain', gutter: '', text: '' };
const WIDTH_FOR_TABLE = 60;
const ANSWER_START_ROWS = 6;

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

/** As many rows of an answer as show above the proof, and one more if it goes on. */
function answerStart(answer: string[], width: number): DetailRow[] {
  const blocks = answer.slice(0, ANSWER_START_ROWS + 1);
  return blocks.flatMap((block) => paragraph('plain', block, width)).slice(0, ANSWER_START_ROWS + 1);
}

function answerRows(answer: string[], width: number): DetailRow[] {
  const rows = answerStart(answer, width);
  if (rows.length <= ANSWER_START_ROWS) return rows;
  return rows.with(-1, { ...BLANK, kind: 'aside', text: '… the whole answer is at the end' });
}

/** All but the text and a long answer, which come last because they may be very long. */
function factRows({ receipt, timeline, answer }: Opened, width: number, now: number): DetailRow[] {
  const { evidence, notes, outcome, outcomeDetail } = receipt;
  const proof = evidence?.lines.flatMap((line) => paragraph('plain', stripControls(line), width, '│ '));
  return [
    { ...BLANK, kind: 'status', text: statusText(receipt, now) },
    ...(outcome === 'failed' && outcomeDetail ? [] : paragraph('plain', reasonOf(receipt), width)),
    ...(outcomeDetail ? paragraph('outcome', oneLine(outcomeDetail), width) : []),
    ...commandRows(receipt, width),
    ...section('Answer', answerRows(answer, width)),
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
  const { blocks, answer } = opened;
  const isAnswerLong = answerStart(answer, width).length > ANSWER_START_ROWS;
  const answerHeading = 1 + blocks.length;
  return {
    blocks: answerHeading + (isAnswerLong ? 1 + answer.length : 0),
    rowsOf(block) {
      if (block === 0) return facts;
      if (block === answerHeading) return [BLANK, { ...BLANK, kind: 'heading', text: 'The whole answer' }];
      const text = block < answerHeading ? blocks[block - 1] : answer[block - answerHeading - 1];
      return paragraph('plain', text ?? '', width);
    },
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
    outcome: receipt.outcome ?? null,
    rows: withoutCutCommand(rows.slice(0, size.height), commandHeight, size.height),
    more: rows.length > size.height,
  };
}
