import { type Evidence, isOpen } from '../../delivery/progress.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import { STATUS_STYLES } from '../../delivery/wording.ts';
import type { TimelineEvent } from '../../ledger/log.ts';
import { oneLine, stripControls } from '../../system/text.ts';
import { formatClock } from '../../system/time.ts';
import { outcomeNote } from '../../turns/wording.ts';
import { textWidth } from '../geometry.ts';
import { passageRows } from '../markdown/passages.ts';
import { roomIn } from '../shared/slice.ts';
import { dim, type Line, paragraph } from '../text/line.ts';
import { type Pages, rowsFrom, scroll, TOP } from '../text/pager.ts';
import type { PanelView } from '../text/panel.ts';
import { wrapLine } from '../text/wrap.ts';
import type { MailState, OpenMessage } from './slice.ts';
import { outcomePhrases, outcomeTone, reasonOf, timeOf, wrapCommand } from './words.ts';

const WIDTH_FOR_TABLE = 60;
const ANSWER_START_ROWS = 6;

const PROOF_HEADINGS: Record<Evidence['kind'], string> = {
  echo: 'Proof, from its screen',
  transcript: 'Proof, from its transcript',
  read: 'Proof, from its read',
};

function heading(text: string): Line[] {
  return [[], [{ text, tone: 'cyan' }]];
}

function section(title: string, lines: Line[]): Line[] {
  return lines.length > 0 ? [...heading(title), ...lines] : [];
}

function besideGutter(gutter: string, text: string, width: number): Line[] {
  return paragraph(text, width - gutter.length).map((line) => [dim(gutter), ...line]);
}

function timelineLines(timeline: TimelineEvent[], width: number): Line[] {
  const kindWidth = width < WIDTH_FOR_TABLE ? 0 : Math.max(...timeline.map(({ kind }) => kind.length));
  return timeline.flatMap(({ at, kind, detail }) => {
    const clock = `${formatClock(at, { seconds: true })}  `;
    const event = `${kind.padEnd(kindWidth)}  ${oneLine(detail)}`.trimEnd();
    const [first = '', ...rest] = wrapLine(event, width - clock.length);
    const hang = ' '.repeat(clock.length + (kindWidth && kindWidth + 2));
    return [
      [dim(clock), { text: first }],
      ...(rest.length > 0 ? besideGutter(hang, rest.join(''), width) : []),
    ];
  });
}

function statusLine(receipt: Receipt, now: number): Line {
  const { status } = receipt;
  const { glyph, colour } = STATUS_STYLES[status];
  const time = timeOf(receipt, now);
  const text = `${glyph} ${status}${time && ` ${isOpen(status) ? 'for' : 'in'} ${time}`}`;
  return [{ text, tone: colour }, ...outcomePhrases(receipt)].map((phrase) => ({ ...phrase, bold: true }));
}

/** Everything above the text is one block, so that a growing timeline does not move the text under a reader. */
export function messagePages(
  opened: OpenMessage,
  { size, now }: MailState,
): Pages<Line> & { command: Line[] } {
  const { receipt, timeline, blocks, answer } = opened;
  const { status, evidence, notes, outcome } = receipt;
  const note = outcome && outcomeNote(receipt);
  const width = textWidth(size);
  const lines = (texts: string[]): Line[] => texts.flatMap((text) => paragraph(text, width));
  const command = isOpen(status) ? wrapCommand(receipt, width).map((text) => [{ text, bold: true }]) : [];
  const proof = evidence?.lines.flatMap((line) => besideGutter('│ ', stripControls(line), width));
  const answerPages: Pages<Line> = {
    blocks: answer.length,
    rowsOf: (block) => (answer[block] ? passageRows(answer[block], width) : []),
  };
  const answerStart = rowsFrom(answerPages, TOP, ANSWER_START_ROWS + 1);
  const isAnswerLong = answerStart.length > ANSWER_START_ROWS;
  const facts = [
    statusLine(receipt, now),
    ...(outcome === 'failed' && note ? [] : lines([reasonOf(receipt)])),
    ...(note ? paragraph(oneLine(note), width, { tone: outcomeTone(receipt) }) : []),
    ...command,
    ...section(
      outcome === 'answered' ? 'Answer' : 'Its words so far',
      answerStart.slice(0, ANSWER_START_ROWS),
    ),
    ...(isAnswerLong ? [[dim('… the whole answer is at the end')]] : []),
    ...section(evidence ? PROOF_HEADINGS[evidence.kind] : '', proof ?? []),
    ...section('Notes', lines(notes.map(oneLine))),
    ...section('Timeline', timelineLines(timeline, width)),
    ...heading('Text'),
  ];
  const answerHeading = 1 + blocks.length;
  return {
    command,
    blocks: answerHeading + (isAnswerLong ? 1 + answer.length : 0),
    rowsOf(block) {
      if (block === 0) return facts;
      if (block === answerHeading) return heading('The whole answer');
      return block < answerHeading
        ? lines([blocks[block - 1] ?? ''])
        : answerPages.rowsOf(block - answerHeading - 1);
    },
  };
}

/** Half a command could be copied and run. Only one that is taller than the panel is shown in parts. */
function withoutCutCommand(lines: Line[], command: Line[], height: number): Line[] {
  const inView = lines.filter((line) => command.includes(line));
  if (inView.length === command.length || command.length > height) return lines;
  const pointer = [dim('scroll for the read command')];
  return lines.map((line) => (line === inView[0] ? pointer : inView.includes(line) ? [] : line));
}

export function selectDetail(state: MailState): PanelView | null {
  const { opened } = state;
  if (!opened) return null;
  const { id, from, to } = opened.receipt;
  const { height } = roomIn(state, 'detail');
  const pages = messagePages(opened, state);
  const lines = rowsFrom(pages, scroll(pages, opened.top, 0, height), height + 1);
  return {
    title: `${id} · ${from} → ${to}`,
    lines: withoutCutCommand(lines.slice(0, height), pages.command, height),
    notes: [lines.length > height && '↓ more'],
    focused: state.focus === 'detail',
  };
}
