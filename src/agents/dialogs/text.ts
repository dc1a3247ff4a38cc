import { indentOf } from '../../system/ansi/row-text.ts';
import { questionOf } from '../dialog.ts';
import type { DialogShape } from '../profile.ts';

const LEFT_BORDERS = /^(?: *[│┃])+/;
const RIGHT_BORDERS = /[ │┃█▀▄]+$/;
const EDGE = /^ *[\u2500-\u259f]{3,}$/;
/** How agents say that they left rows out: "... 12 hidden", "… +3 lines", "[… 40 lines]". */
const OMISSION = /(…|\.\.\.) ?(first |last |\+)?\d+ (more|hidden|lines?)\b|…$/m;

export interface DialogText {
  question: string;
  subject: string;
  isPermission: boolean;
  isShortened: boolean;
}

/** Every character keeps its column. */
export function withoutBorders(row: string): string {
  return row.replace(LEFT_BORDERS, (borders) => ' '.repeat(borders.length)).replace(RIGHT_BORDERS, '');
}

/** Splits the rows above a dialog's options into what it asks, and what about. */
export function readText(rows: string[], { permission, heading }: DialogShape): DialogText {
  const text = dedent(rows.slice(EDGE.test(rows[0] ?? '') ? 1 : 0));
  const groups = permission?.exec(text)?.groups;
  const { question = '', subject = '' } =
    groups ?? splitAtQuestion(text.split('\n').filter((row) => !heading?.test(row.trim())));
  return {
    question: question.replace(/\s+/g, ' ').trim(),
    subject: dedent(subject.split('\n').filter((row) => !EDGE.test(row))),
    isPermission: groups !== undefined,
    isShortened: OMISSION.test(subject),
  };
}

/** The question is the paragraph just above the options, if that is one. A plan further up may ask its own. */
function splitAtQuestion(rows: string[]): { question: string; subject: string } {
  const start = rows.findLastIndex((row) => row === '' || EDGE.test(row)) + 1;
  if (/[?？]$/.test(rows.at(-1) ?? ''))
    return { question: rows.slice(start).join(' '), subject: rows.slice(0, start).join('\n') };
  const question = questionOf(rows) ?? '';
  return { question, subject: rows.filter((row) => row.trim() !== question).join('\n') };
}

function dedent(rows: string[]): string {
  const indent = Math.min(...rows.filter((row) => row.trim() !== '' && !EDGE.test(row)).map(indentOf));
  return rows
    .map((row) => row.slice(Math.min(indent, indentOf(row))))
    .join('\n')
    .replace(/^\n+|\s+$/g, '');
}
