import { indentOf, parseRows, styleAt } from '../../system/ansi/rows.ts';
import { escapeRegExp, withoutWhitespace } from '../../system/text.ts';
import { classifyAs } from '../classify.ts';
import { findEchoes, linesOf } from '../echoes.ts';
import type { Table } from '../format/merge.ts';
import { markerFits } from '../pasted.ts';
import type { Profile } from '../profile.ts';
import { pageWithBox } from '../screen/page.ts';
import { rowTexts } from '../screen/rules.ts';
import { anyOf, furnitureLike, isSymbol, leadLike, like, startLike } from './patterns.ts';
import { ANSWER, type Recording, type Turn } from './recording.ts';

/** Enough of a line to find it by, and little enough to fit a narrow pane. */
const HEAD_CHARS = 16;
/** What stands before a row's first word, and what is set apart behind its last, such as a clock or a scrollbar. */
const PARTS = /^(?<lead>[^\p{L}\p{N}]*)(?<words>.*?)(?<tail> {3,}.*)?$/u;

/** The tables `history`, `widgets` and `endings`, and the first row of the first answer. */
export function learnConversation(profile: Profile, recording: Recording): { table: Table; answer: string } {
  const above = (frame: Turn['rested']): string[] => {
    const { rows, box } = pageWithBox(profile, frame);
    return rowTexts(rows.slice(0, box?.top));
  };
  const [first, second] = recording.turns as [Turn, Turn];
  const [rows = [], later = []] = [first, second].map(({ rested }) => above(rested));
  const head = first.text.slice(0, HEAD_CHARS);
  const echoAt = rows.findLastIndex((row) => row.includes(head));
  const isOurs = (row: string): boolean =>
    second.text.includes(partsOf(row).words) || first.text.includes(partsOf(row).words);
  const answerIn = (all: string[], from: number): number => {
    const worded = all.map((row, at) => (at > from && !isOurs(row) ? row : ''));
    return worded.findIndex((row) => (worded.some((each) => ANSWER.test(each)) ? ANSWER.test(row) : row));
  };
  const answerAt = echoAt < 0 ? rows.findLastIndex((row) => ANSWER.test(row)) : answerIn(rows, echoAt);
  const answer = partsOf(rows[answerAt] ?? '');
  if (echoAt < 0 || answerAt < 0) return { table: { history: { echo: '' } }, answer: answer.words };

  const echo = rows[echoAt]?.split(head)[0] ?? '';
  const further = later.filter((row) => row.includes(second.text.split('\n')[1]?.slice(0, HEAD_CHARS) ?? ''));
  const gutter = further.length > 0 ? partsOf(further[0] ?? '').lead : ' '.repeat(echo.length);
  const tails = [rows[echoAt] ?? '', rows[answerAt] ?? '', ...further].flatMap(
    (row) => partsOf(row).tail.trim() || [],
  );
  const margins = tails.map((tail) =>
    tail
      .split(/[A-Z]+/i)
      .map(like)
      .join('[A-Za-z]+'),
  );
  const [shade, plain] = [echoAt, answerAt].map((at) => {
    const row = parseRows(first.rested.ansi)[at];
    return row && styleAt(row, indentOf(row.text)).bg;
  });
  const indent = like(' '.repeat(indentOf(answer.lead)));
  const mark = answer.lead.trim();
  const isMarked = echo.trim() !== '' && echo.trim() !== mark;
  const history = {
    echo: isMarked ? `/^${leadLike(echo, Infinity)}/` : shade !== plain ? `/^ {0,${echo.length}}/` : '',
    // Where each row of an echo has the mark, only the row above tells the first.
    ...(gutter === echo && (isMarked || shade !== plain) && { above: `/^${like(rows[echoAt - 1] ?? '')}$/` }),
    ...((mark || (isMarked && answer.lead !== gutter)) && {
      other: mark ? `/^${indent}[^\\s\\w]\\S? +/u` : `/^${indent}(?=\\S)/`,
    }),
    gutter: `/^${gutter.trim() && `${leadLike(gutter, Infinity)}|^`} {0,${Math.max(gutter.length, answer.lead.length)}}/`,
    ...headerOf(rows, later, second),
    ...(margins.length > 0 && { margin: `/(?:(?:^| {2,})${anyOf(margins)})+$/` }),
  };

  // Below the answer stands the box's furniture, if it touches the box or was there before any turn. The rest ends the turn.
  const fresh = above(recording.empty[0] ?? first.rested);
  const [widgets, endings]: [Table, Table] = [{}, {}];
  const blank = rows.indexOf('', answerAt);
  for (const [at, row] of rows.entries()) {
    if (blank < 0 || at < blank || row === '') continue;
    const start = furnitureLike(row, recording.process.cwd);
    const isAtBox = !rows.slice(at).includes('');
    if (isAtBox || new RegExp(`^${start}`).test(fresh.at(at - rows.length) ?? ''))
      widgets[`row_${rows.length - at}`] = { match: `/^${start}/`, ...(isAtBox && { only: 'at_box' }) };
    else if (/\d/.test(row) && !rows[at - 1]) {
      // opencode's "▣ Build · 1.7s" says "interrupted" in place of the time.
      const sign = furnitureLike(row.trim(), recording.process.cwd);
      endings[`none_${at - blank}`] = `/^${sign}.*\\d\\S*( \\S+)?$/`;
      if (isSymbol(row)) endings[`unknown_${at - blank}`] = `/^${sign}/`;
    }
  }
  // A turn that closes with another mark than an answer's may have failed.
  if (mark) endings.unknown_mark = { match: `/^(?!${escapeRegExp(mark)})/`, only: 'at_mark' };
  return { table: { history, widgets, endings }, answer: answer.words };
}

/** Whether a send would find the echo of this turn's prompt, at some moment of the turn. */
export function findsEcho(profile: Profile, { text, frames, rested }: Turn): boolean {
  return [rested, ...frames].some(
    (frame) => findEchoes(linesOf(classifyAs(profile, frame).history), text).length > 0,
  );
}

/** OpenCode 2's row of tabs stays at the top while a long echo scrolls away beneath it. */
function headerOf([top = '']: string[], [laterTop, next = '']: string[], { text }: Turn): Table {
  const { words } = partsOf(next);
  if (!top || top !== laterTop || !words || !text.slice(HEAD_CHARS).includes(words)) return {};
  const tail = partsOf(top).tail.trim();
  return { header: isSymbol(tail) ? `/ {2}${like(tail)}$/` : `/^${startLike(top)}/` };
}

/** Cline echoes a folded paste as its marker. */
export function echoesMarker(profile: Profile, { text, rested }: Turn): boolean {
  const lines = classifyAs(profile, rested).history;
  return lines.some((line) => markerFits(withoutWhitespace(line.text), text, profile.input));
}

function partsOf(row: string): { lead: string; words: string; tail: string } {
  const { lead = '', words = '', tail = '' } = PARTS.exec(row)?.groups ?? {};
  return { lead, words, tail };
}
