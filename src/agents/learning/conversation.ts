import { indentOf, parseRows, type Row, styleAt } from '../../system/ansi/rows.ts';
import { escapeRegExp, withoutWhitespace } from '../../system/text.ts';
import { classifyAs } from '../classify.ts';
import { findEchoes, linesOf } from '../echoes.ts';
import type { Table } from '../format/merge.ts';
import { markerFits } from '../pasted.ts';
import type { Profile } from '../profile.ts';
import { HAS_STYLE } from '../screen/draft.ts';
import { pageWithBox } from '../screen/page.ts';
import { rowTexts } from '../screen/rules.ts';
import { anyOf, furnitureLike, isSymbol, leadLike, like, startLike } from './patterns.ts';
import { ANSWER, type Recording, type Turn } from './recording.ts';

/** Enough of a line to find it by, and little enough to fit a narrow pane. */
const HEAD_CHARS = 16;
const MAX_HEADING_ROWS = 3;
/** What stands before a row's first word, and what is set apart behind its last, such as a clock or a scrollbar. */
const PARTS = /^(?<lead>[^\p{L}\p{N}]*)(?<words>.*?)(?<tail> {3,}.*)?$/u;

interface SharedMark {
  history?: Table;
  /** The source for all that may open a part of an answer, where that is more than its mark. */
  marks?: string;
}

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
  const drawn = parseRows(first.rested.ansi);
  // A name in bold, or a count of tokens, can stand between an echo and its answer.
  const isHeading = (row: string, at: number): boolean => {
    const { lead, words } = partsOf(row);
    return /^\d/.test(words) || (drawn[at] !== undefined && styleAt(drawn[at], lead.length).bold);
  };
  const worded = rows.map((row, at) => (at > echoAt && !isOurs(row) ? row : ''));
  const places =
    echoAt < 0
      ? [rows.findLastIndex((row) => ANSWER.test(row))]
      : [
          worded.findIndex((row) => ANSWER.test(row)),
          worded.findIndex((row, at) => row && !isHeading(row, at)),
          worded.findIndex(Boolean),
        ];
  const answerAt = places.find((at) => at >= 0) ?? -1;
  const answer = partsOf(rows[answerAt] ?? '');
  if (echoAt < 0 || answerAt < 0) return { table: { history: { echo: '' } }, answer: answer.words };

  const echo = rows[echoAt]?.split(head)[0] ?? '';
  const secondLine = second.text.split('\n')[1]?.slice(0, HEAD_CHARS);
  const further = secondLine ? later.filter((row) => row.includes(secondLine)) : [];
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
  // A scrollbar can touch a full row. Words, such as a clock, are told from the text by the gap before them.
  const gap = tails.every((tail) => /^\P{ASCII}$/u.test(tail)) ? ' *' : '(?:^| {2,})';
  const [shade, plain] = [echoAt, answerAt].map((at) => {
    const row = drawn[at];
    return row && styleAt(row, indentOf(row.text)).bg;
  });
  const indent = like(' '.repeat(indentOf(answer.lead)));
  const mark = answer.lead.trim();
  const isMarked = echo.trim() !== '' && echo.trim() !== mark;
  const isShared = mark !== '' && echo.trim() === mark && shade === plain;
  const shared = isShared ? sharedMarkOf(drawn, echo, echoAt, answerAt) : {};
  const history = {
    echo: isMarked ? `/^${leadLike(echo, Infinity)}/` : shade !== plain ? `/^ {0,${echo.length}}/` : '',
    // Where each row of an echo has the mark, only the row above tells the first.
    ...(gutter === echo && (isMarked || shade !== plain) && { above: `/^${like(rows[echoAt - 1] ?? '')}$/` }),
    ...((mark || (isMarked && answer.lead !== gutter)) && {
      other: mark
        ? `/^${indent}[^\\s\\w]\\S? +/u`
        : `/^${gutter.trim() && `(?!${leadLike(gutter, Infinity)})`}${indent}(?=\\S)/`,
    }),
    gutter: `/^${gutter.trim() && `${leadLike(gutter, Infinity)}|^`} {0,${Math.max(gutter.length, answer.lead.length)}}/`,
    ...shared.history,
    ...headerOf(rows, later, second),
    ...(margins.length > 0 && { margin: `/(?:${gap}${anyOf(margins)})+$/` }),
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
  if (mark) endings.unknown_mark = { match: `/^(?!${shared.marks ?? escapeRegExp(mark)})/`, only: 'at_mark' };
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

/** The keys that tell an echo from an answer with the same mark: Continue dims its text, and Nanocoder heads it "You:". */
function sharedMarkOf(rows: Row[], lead: string, echoAt: number, answerAt: number): SharedMark {
  const echo = `/^${leadLike(lead, Infinity)}/`;
  const [ours, theirs] = [echoAt, answerAt].map((at) => rows[at] && styleAt(rows[at], lead.length));
  const [style] =
    Object.entries(HAS_STYLE).find(([, has]) => ours && theirs && has(ours) && !has(theirs)) ?? [];
  if (style) return { history: { echo, echo_style: style } };
  const [heading = [], other = []] = [echoAt, answerAt].map((at) => {
    const near = rowTexts(rows.slice(Math.max(at - MAX_HEADING_ROWS, 0), at));
    return near.slice(near.findLastIndex((row) => /\p{L}/u.test(row)));
  });
  // The last row of a heading is an empty one of the rail. Any other row above an echo ends the turn before.
  if (heading.length < 2 || heading[0] === other[0] || heading.at(-1) !== lead.trimEnd()) return {};
  const above = heading.map((row) => `/^${like(row)}$/`);
  // The rows between an echo and its answer, such as a model's name, are taken whole as marks.
  const between = rowTexts(rows.slice(echoAt, answerAt)).filter(
    (row) => row && !row.startsWith(lead.trimEnd()),
  );
  const known = [leadLike(lead, Infinity), ...between.map((row) => `${like(row)}$`)];
  const [rail, ...marks] = known;
  return {
    history: { echo, above, other: `/^${anyOf([...marks, `(?!${rail})(?=\\S)`])}/`, gutter: echo },
    marks: anyOf(known),
  };
}

function partsOf(row: string): { lead: string; words: string; tail: string } {
  const { lead = '', words = '', tail = '' } = PARTS.exec(row)?.groups ?? {};
  return { lead, words, tail };
}
