import type { Exchange } from '../../delivery/conversation.ts';
import { oneLine, stripControls } from '../../system/text.ts';
import { type Passage, passagesOf } from '../markdown/passages.ts';
import { blocksOf, type PagePosition, TOP } from '../text/pager.ts';

/** One part of an exchange. A conversation is a list of these, and its blocks are numbered through them all. */
export interface Section {
  id: string;
  kind: 'heading' | 'brief' | 'detail' | 'answer' | 'aside' | 'gap';
  exchange: Exchange;
  text: string;
  blocks: string[];
  /** For an answer: one for each block, which is its source. */
  passages?: Passage[] | undefined;
  /** The number of its first block. */
  start: number;
}

function partsOf({ text, detail, answer }: Exchange): [Section['kind'], string][] {
  const isEmpty = answer?.text.trim() === '';
  const parts: [Section['kind'], string | null | undefined][] = [
    ['brief', text],
    ['detail', detail && oneLine(detail)],
    ['answer', isEmpty ? null : answer?.text],
    ['aside', isEmpty ? 'The answer was empty.' : answer?.isCut ? 'The answer is cut here, at 1 MiB.' : null],
  ];
  return [['heading', ''], ...parts.filter((part): part is [Section['kind'], string] => Boolean(part[1]))];
}

function split(kind: Section['kind'], text: string): Pick<Section, 'blocks' | 'passages'> {
  const safe = stripControls(text).trimEnd();
  if (kind !== 'answer') return { blocks: blocksOf(safe) };
  const passages = passagesOf(safe);
  return { passages, blocks: passages.map(({ source }) => source) };
}

/** A text that `before` has already split into blocks is not split again. */
export function sectionsOf(exchanges: Exchange[], before: Section[] = []): Section[] {
  const known = new Map(before.map((section) => [section.id, section]));
  let next = 0;
  return exchanges.flatMap((exchange, index) =>
    [...(index > 0 ? [['gap', ''] as const] : []), ...partsOf(exchange)].map(([kind, text]) => {
      const id = `${exchange.id} ${kind}`;
      const same = known.get(id);
      const { blocks, passages } = same?.text === text ? same : split(kind, text);
      next += blocks.length;
      return { id, kind, exchange, text, blocks, passages, start: next - blocks.length };
    }),
  );
}

export function blockCount(sections: Section[]): number {
  const last = sections.at(-1);
  return last ? last.start + last.blocks.length : 0;
}

export function sectionAt(sections: Section[], block: number): Section | undefined {
  return sections.findLast(({ start }) => start <= block);
}

/** Where a block is once the conversation has changed, so that an answer that arrives above moves no reader. */
export function samePlace(position: PagePosition, before: Section[], after: Section[]): PagePosition {
  const old = sectionAt(before, position.block);
  if (!old) return TOP;
  const same = after.find(({ id }) => id === old.id);
  if (same?.text === old.text) return { ...position, block: position.block - old.start + same.start };
  const nearest = same ?? after.find(({ exchange }) => exchange.id === old.exchange.id);
  return { block: nearest?.start ?? position.block, row: 0 };
}
