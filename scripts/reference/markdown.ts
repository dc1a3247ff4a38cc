import { readFileSync } from 'node:fs';

/** Makes the Markdown for one slot, from the words that follow its name. */
export type Slots = Record<string, (...words: string[]) => string>;

const SLOT = /^<!-- (\S+)((?: \S+)*) -->$/gm;

export function templateOf(page: string): string {
  return readFileSync(new URL(`pages/${page}.md`, import.meta.url), 'utf8');
}

/** Fills each line such as `<!-- fields Receipt -->` of a page's template. */
export function fill(template: string, slots: Slots): string {
  return template.replace(SLOT, (_, name: string, words: string) => {
    const slot = slots[name];
    if (!slot) throw new Error(`A template has the slot "${name}", which nothing fills.`);
    return slot(...words.split(' ').filter(Boolean));
  });
}

export function tableOf(columns: string[], rows: string[][]): string {
  const rowOf = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [rowOf(columns), `|${'---|'.repeat(columns.length)}`, ...rows.map(rowOf)].join('\n');
}

export function code(text: string): string {
  return `\`${text}\``;
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
