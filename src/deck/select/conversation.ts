import type { Exchange } from '../../delivery/conversation.ts';
import type { Status } from '../../delivery/progress.ts';
import { STATUS_STYLES } from '../../delivery/status-style.ts';
import { operatorName } from '../../fleet/caller.ts';
import { formatClock } from '../../system/time.ts';
import type { Outcome } from '../../turns/turn.ts';
import { highlight, type Piece } from '../conversation/search.ts';
import { blockCount, type Section, sectionAt } from '../conversation/sections.ts';
import type { Size } from '../geometry.ts';
import { findAgent } from '../store/agent-refs.ts';
import type { OpenConversation } from '../store/conversation.ts';
import type { DeckState } from '../store/state.ts';
import { type PagePosition, type Pages, rowsFrom, scroll, TOP } from '../text/pager.ts';
import type { Tone } from '../text/tone.ts';
import { wrapLine } from '../text/wrap.ts';
import { OUTCOME_TONES } from './outcome.ts';

export interface Heading {
  time: string;
  from: string;
  /** Null for a prompt that was typed into the pane. */
  status: Status | null;
  outcome: Outcome | null;
  id: string;
}

export type ConversationRow = { heading: Heading } | { isBrief: boolean; tone: Tone; pieces: Piece[] };

export interface ConversationView {
  title: string;
  rows: ConversationRow[];
  /** Shown in place of an empty conversation. */
  placeholder: string;
  /** For the border: what is out of view, and what the search found. */
  notes: string[];
  trouble: string | null;
}

export const BRIEF_GUTTER = '┃ ';

const MARGINS = 2;
/** How much of a brief stays in view above a long answer. */
const LEAD_ROWS = 3;
const PLANNED = ['scheduled', 'after', 'held'];
const OPERATOR = operatorName();

export function wrappedBlock(sections: Section[], block: number, { width }: Size): string[] {
  const section = sectionAt(sections, block);
  const gutter = section?.kind === 'brief' ? BRIEF_GUTTER.length : 0;
  return wrapLine(section?.blocks[block - section.start] ?? '', width - MARGINS - gutter);
}

export function conversationPages(sections: Section[], size: Size): Pages<string> {
  return { blocks: blockCount(sections), rowsOf: (block) => wrappedBlock(sections, block, size) };
}

/** The first row in view. The latest answer shows from its start, if it is too long to show whole. */
export function topOf({ sections, top }: OpenConversation, size: Size): PagePosition {
  const pages = conversationPages(sections, size);
  const move = (from: PagePosition, by: number): PagePosition => scroll(pages, from, by, size.height);
  if (typeof top === 'object') return move(top, 0);
  const end = move(TOP, Number.POSITIVE_INFINITY);
  const latest = sections.findLast(({ exchange }) => !PLANNED.includes(exchange.receipt?.reason ?? ''));
  const answer = sections.find(({ kind, exchange }) => kind === 'answer' && exchange === latest?.exchange);
  if (top === 'end' || !answer) return end;
  const isStartInView = answer.start > end.block || (answer.start === end.block && end.row === 0);
  return isStartInView ? end : move({ block: answer.start, row: 0 }, -Math.min(LEAD_ROWS, size.height - 1));
}

function headingOf({ receipt, at, outcome }: Exchange, now: number): Heading {
  const day = (time: number): string => new Date(time).toDateString().slice(4, 10);
  const time = at === null ? '' : `${day(at) === day(now) ? '' : `${day(at)} `}${formatClock(at)} `;
  if (!receipt) return { time, from: 'typed in the pane', status: null, outcome, id: '' };
  const { from, status, id } = receipt;
  return { time, from: from === OPERATOR ? 'you' : from, status, outcome, id };
}

function toneOf({ kind, exchange: { receipt, outcome } }: Section): Tone {
  if (kind !== 'detail') return kind === 'aside' ? 'dim' : 'plain';
  return outcome || !receipt ? OUTCOME_TONES[outcome ?? 'unknown'] : STATUS_STYLES[receipt.status].colour;
}

export function selectConversation(state: DeckState, size: Size): ConversationView | null {
  const { conversation, now } = state;
  if (!conversation) return null;
  const { sections, search, isCut, isLoading, trouble } = conversation;
  function rowsOf(block: number): ConversationRow[] {
    const section = sectionAt(sections, block);
    if (!section) return [];
    if (section.kind === 'heading') return [{ heading: headingOf(section.exchange, now) }];
    const current = search.match?.block === block ? search.match.offset : undefined;
    return highlight(wrappedBlock(sections, block, size), search.query, current).map((pieces) => ({
      isBrief: section.kind === 'brief',
      tone: toneOf(section),
      pieces,
    }));
  }
  const top = topOf(conversation, size);
  const rows = rowsFrom({ blocks: blockCount(sections), rowsOf }, top, size.height + 1);
  const agent = findAgent(state, conversation.agent);
  const { name } = agent ?? conversation.agent;
  const isAtTop = top.block === 0 && top.row === 0;
  const arrows = `${isAtTop ? '' : '↑'}${rows.length > size.height ? '↓' : ''}`;
  return {
    title: `Conversation with ${name} · ${agent?.state ?? 'gone'}`,
    rows: rows.slice(0, size.height),
    placeholder: isLoading ? 'Looking…' : `${name} has had no messages, and shows no answer.`,
    notes: [
      search.query && `/${search.query}: ${search.count}`,
      isCut && isAtTop && 'readback log has earlier ones',
      arrows && `${arrows} more`,
    ].filter((note): note is string => Boolean(note)),
    trouble,
  };
}

/** The answer that `c` copies: the latest or, once the reader has scrolled, the first from the top of the view. */
export function answerInView(conversation: OpenConversation, size: Size): Section | undefined {
  const answers = conversation.sections.filter(({ kind }) => kind === 'answer');
  if (typeof conversation.top !== 'object') return answers.at(-1);
  const { block } = topOf(conversation, size);
  return answers.find(({ start, blocks }) => start + blocks.length > block) ?? answers.at(-1);
}
