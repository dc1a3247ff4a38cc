import type { Exchange } from '../../delivery/conversation.ts';
import { STATUS_STYLES } from '../../delivery/wording.ts';
import { formatClock } from '../../system/time.ts';
import { agentOf } from '../agents/slice.ts';
import type { Size } from '../geometry.ts';
import { isPlanned } from '../mail/slice.ts';
import { OPERATOR, outcomePhrases, outcomeTone } from '../mail/words.ts';
import { passageRows } from '../markdown/passages.ts';
import { roomIn } from '../shared/slice.ts';
import { dim, type Line, type Phrase, type Tone } from '../text/line.ts';
import { type PagePosition, type Pages, rowsFrom, scroll, TOP } from '../text/pager.ts';
import type { PanelView } from '../text/panel.ts';
import { wrapLine } from '../text/wrap.ts';
import { highlight, holdsMatch, type Match } from './search.ts';
import { blockCount, type Section, sectionAt } from './sections.ts';
import type { ConversationState, OpenConversation } from './slice.ts';

const BRIEF_GUTTER: Phrase = { text: '┃ ', tone: 'cyan' };
const MARGINS = 2;
/** How much of a brief stays in view above a long answer. */
const LEAD_ROWS = 3;

/** A block's text, wrapped. Each line keeps its break, so that the rows, joined, have the offsets of the text. */
export function sourceRows(sections: Section[], block: number, { width }: Size): string[] {
  const section = sectionAt(sections, block);
  const gutter = section?.kind === 'brief' ? BRIEF_GUTTER.text.length : 0;
  return (section?.blocks[block - section.start] ?? '').split('\n').flatMap((line, index, { length }) => {
    const rows = wrapLine(line, width - MARGINS - gutter);
    return index < length - 1 ? rows.with(-1, `${rows.at(-1)}\n`) : rows;
  });
}

/** A search goes by an answer's source, so a passage with a match is shown as it was written. */
export function conversationPages(
  sections: Section[],
  { query, match }: { query: string; match: Match | null },
  size: Size,
): Pages<Line> {
  return {
    blocks: blockCount(sections),
    rowsOf(block) {
      const section = sectionAt(sections, block);
      if (!section) return [[]];
      const passage = section.passages?.[block - section.start];
      if (passage && !holdsMatch(passage.source, query)) return passageRows(passage, size.width - MARGINS);
      const current = match?.block === block ? match.offset : undefined;
      const lines = highlight(sourceRows(sections, block, size), toneOf(section), query, current);
      return section.kind === 'brief' ? lines.map((line) => [BRIEF_GUTTER, ...line]) : lines;
    },
  };
}

/** The first row in view. The latest answer shows from its start, if it is too long to show whole. */
export function topOf({ sections, top, search }: OpenConversation, size: Size): PagePosition {
  const pages = conversationPages(sections, search, size);
  const move = (from: PagePosition, by: number): PagePosition => scroll(pages, from, by, size.height);
  if (typeof top === 'object') return move(top, 0);
  const end = move(TOP, Number.POSITIVE_INFINITY);
  const latest = sections.findLast(({ exchange }) => !exchange.receipt || !isPlanned(exchange.receipt));
  const answer = sections.find(({ kind, exchange }) => kind === 'answer' && exchange === latest?.exchange);
  if (top === 'end' || !answer) return end;
  const isStartInView = answer.start > end.block || (answer.start === end.block && end.row === 0);
  return isStartInView ? end : move({ block: answer.start, row: 0 }, -Math.min(LEAD_ROWS, size.height - 1));
}

/** The latest brief or answer or, once the reader has scrolled, the first from the top of the view. */
export function sectionInView(state: ConversationState, kind: 'brief' | 'answer'): Section | undefined {
  const { conversation } = state;
  const sections = conversation?.sections.filter((section) => section.kind === kind) ?? [];
  if (typeof conversation?.top !== 'object') return sections.at(-1);
  const { block } = topOf(conversation, roomIn(state, 'conversation'));
  return sections.find(({ start, blocks }) => start + blocks.length > block) ?? sections.at(-1);
}

function headingOf({ receipt, at, outcome }: Exchange, now: number): Line {
  const day = (time: number): string => new Date(time).toDateString().slice(4, 10);
  const time = at === null ? '' : `${day(at) === day(now) ? '' : `${day(at)} `}${formatClock(at)} `;
  const from = receipt?.from === OPERATOR ? 'you' : (receipt?.from ?? 'typed in the pane');
  const style = receipt && STATUS_STYLES[receipt.status];
  return [
    BRIEF_GUTTER,
    dim(time),
    { text: from, bold: true },
    ...(style ? [{ text: `  ${style.glyph} ${receipt.status}`, tone: style.colour }] : []),
    ...outcomePhrases({ ...receipt, outcome }),
    dim(`  ${receipt?.id ?? ''}`),
  ];
}

function toneOf({ kind, exchange: { receipt, outcome } }: Section): Tone {
  if (kind !== 'detail') return kind === 'aside' ? 'dim' : 'plain';
  return outcome || !receipt ? outcomeTone({ ...receipt, outcome }) : STATUS_STYLES[receipt.status].colour;
}

export function selectConversation(state: ConversationState): PanelView | null {
  const { conversation, now } = state;
  if (!conversation) return null;
  const { sections, search, isCut, isLoading, trouble } = conversation;
  const size = roomIn(state, 'conversation');
  const pages = conversationPages(sections, search, size);
  function rowsOf(block: number): Line[] {
    const section = sectionAt(sections, block);
    if (!section) return [];
    return section.kind === 'heading' ? [headingOf(section.exchange, now)] : pages.rowsOf(block);
  }
  const top = topOf(conversation, size);
  const lines = rowsFrom({ ...pages, rowsOf }, top, size.height + 1);
  const agent = agentOf(state, conversation.agent);
  const { name } = agent ?? conversation.agent;
  const placeholder = isLoading ? 'Looking…' : `${name} has had no messages, and shows no answer.`;
  const isAtTop = top.block === 0 && top.row === 0;
  const arrows = `${isAtTop ? '' : '↑'}${lines.length > size.height ? '↓' : ''}`;
  return {
    title: `Conversation with ${name} · ${agent?.state ?? 'gone'}`,
    focused: state.focus === 'conversation',
    lines: lines.length > 0 ? lines.slice(0, size.height) : [[dim(placeholder)]],
    notes: [
      search.query && `/${search.query}: ${search.count}`,
      isCut && isAtTop ? 'readback log has earlier ones' : '',
      arrows && `${arrows} more`,
      trouble && { text: trouble, tone: 'red' },
    ],
  };
}
