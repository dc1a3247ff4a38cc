import type { Size } from '../geometry.ts';
import type { OpenReply } from '../store/reply.ts';
import type { DeckState } from '../store/state.ts';
import { type Pages, rowsFrom, scroll } from '../text/pager.ts';
import { wrapLine } from '../text/wrap.ts';

const MARGINS = 2;

export interface ReplyView {
  name: string;
  rows: string[];
  more: boolean;
}

export function replyPages({ blocks }: OpenReply, { width }: Size): Pages<string> {
  return { blocks: blocks.length, rowsOf: (block) => wrapLine(blocks[block] ?? '', width - MARGINS) };
}

export function selectReply({ reply }: DeckState, size: Size): ReplyView | null {
  if (!reply) return null;
  const pages = replyPages(reply, size);
  const rows = rowsFrom(pages, scroll(pages, reply.top, 0, size.height), size.height + 1);
  return { name: reply.name, rows: rows.slice(0, size.height), more: rows.length > size.height };
}
