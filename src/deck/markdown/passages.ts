import { memoise } from '../shared/slice.ts';
import type { Line } from '../text/line.ts';
import { blocksOf, LONGEST_BLOCK } from '../text/pager.ts';
import { renderMarkdown } from './render.ts';

/** A piece of an answer that can be parsed alone. A whole 1 MiB takes seconds, so only what is in view is parsed. */
export interface Passage {
  source: string;
  /** For one that starts within a long piece of code or a long table: its fence, or its header. */
  opening: string;
}

const MOST_LINES = 100;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

/** Cuts after each blank line that ends a paragraph, a list item or a table, and wherever a passage grows too long. */
export function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  let [fence, header, previous] = ['', '', ''];
  let lines = 0;
  for (const line of blocksOf(text)) {
    const last = passages.at(-1);
    const isNewPart = !fence && previous === '' && /^\S/.test(line);
    if (last && !isNewPart && ++lines < MOST_LINES && last.source.length + line.length < LONGEST_BLOCK)
      last.source += `\n${line}`;
    else {
      passages.push({ source: line, opening: fence ? `${fence}\n` : header });
      lines = 0;
    }

    const marker = FENCE.exec(line)?.[1];
    if (marker && !fence) fence = marker;
    else if (marker?.startsWith(fence) && marker === line.trim()) fence = '';
    if (!line.includes('|')) header = '';
    else if (!header && TABLE_RULE.test(line)) header = `${previous}\n${line}\n`;
    previous = line;
  }
  return passages;
}

const lastRendering = memoise((_: Passage): { width?: number; rows: Line[] } => ({ rows: [] }));

/** Never empty. The pager asks for the same passage several times at each key. */
export function passageRows(passage: Passage, width: number): Line[] {
  const last = lastRendering(passage);
  if (last.width !== width) {
    const rows = renderMarkdown(passage.opening + passage.source.trimEnd(), width);
    Object.assign(last, {
      width,
      rows: rows.length === 0 || passage.source.endsWith('\n') ? [...rows, []] : rows,
    });
  }
  return last.rows;
}
