import { basename } from 'node:path';
import { stringify } from 'smol-toml';
import { indentOf } from '../../system/ansi/rows.ts';
import { escapeRegExp } from '../../system/text.ts';
import { compileProfile } from '../format/compile.ts';
import type { Table } from '../format/merge.ts';
import type { Profile } from '../profile.ts';
import { formatOf } from '../transcripts/formats.ts';

// Turning what a screen showed into the patterns of a profile.

/** A box that stands further in is centred, and moves with the pane's width. */
export const MAX_INDENT = 4;

/** The source of a pattern for this text, with any numbers in it. */
export function like(text: string): string {
  return escapeRegExp(text)
    .replace(/\d+/g, '\\d+')
    .replace(/ {2,}/g, (spaces) => ` {${spaces.length}}`);
}

/** The same for what stands before a row's text. A capture drops the spaces at the end of a row. */
export function leadLike(lead: string, maxIndent: number = MAX_INDENT): string {
  const [, indent = '', mark = '', gap = ''] = /^( *)(.*?)( *)$/.exec(lead) ?? [];
  return (indent.length > maxIndent ? ' +' : like(indent)) + like(mark) + (gap && `(?:${like(gap)}| *$)`);
}

/** The source for any one of these. */
export function anyOf(sources: string[]): string {
  const distinct = [...new Set(sources)];
  return distinct.length === 1 ? String(distinct[0]) : `(?:${distinct.join('|')})`;
}

export function isSymbol(text: string): boolean {
  return /^\s*[^\s\p{L}\p{N}]/u.test(text);
}

/** The source for a row's indent and first sign, since the words after those may change. */
export function startLike(row: string, maxIndent: number = MAX_INDENT): string {
  if (row === '') return '$';
  const [start = ''] = /^ *[^\s\p{L}\p{N}]{0,2}/u.exec(row) ?? [];
  return leadLike(start, maxIndent) + (isSymbol(start) ? '' : '\\S');
}

/** The source for the start of a row that stands by the box: a status line, or a hint on the right. */
export function furnitureLike(row: string, cwd: string): string {
  const indent = indentOf(row);
  if (indent > 2 * MAX_INDENT) return ` {${2 * MAX_INDENT},}\\S`;
  const [word = ''] = row.trim().split(' ');
  // The folder is another in the next pane.
  if (word.includes(basename(cwd))) return `${like(row.slice(0, indent))}\\S`;
  return isSymbol(row) ? startLike(row, Infinity) : like(row.slice(0, indent) + word);
}

/** As it is saved. Single quotes leave a pattern's backslashes alone. */
export function toToml(table: Table): string {
  return stringify(table).replace(/"\/(?:[^"\\\n]|\\.)*"/g, (quoted) => {
    const pattern: string = JSON.parse(quoted);
    return /['\p{Cc}]/u.test(pattern) ? quoted : `'${pattern}'`;
  });
}

/** Every guess is tested on the real classifier, as the file that it would be. */
export function profileFrom(table: Table): Profile {
  const data = compileProfile('learnt', new Map([['learnt', toToml(table)]]));
  return { ...data, transcript: data.transcript && formatOf(data.transcript) };
}
