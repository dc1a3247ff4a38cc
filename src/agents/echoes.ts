import { memo } from '../system/memo.ts';
import { digestOf, withoutEllipsis, withoutWhitespace } from '../system/text.ts';
import { MIN_MATCH_CHARS, withoutStaleCells } from './pasted.ts';
import type { HistoryRow } from './reading.ts';

/** A row of the conversation that is not blank. */
export interface Line extends HistoryRow {
  compact: string;
  /** Equal for equal rows, also where one of them was stored as its digest. */
  key: string;
  /** Nothing continues it: the next row is blank, opens something else, or is not there. */
  closes: boolean;
}

/** Lines `start` up to `end` that show a text as a submitted message. */
export interface Echo {
  start: number;
  end: number;
  /** The part of the text that they show, without white space. */
  part: string;
  whole: boolean;
}

const ELISION_ROW = /^\(?(…|\.\.\.|⋮)/;

export function linesOf(history: HistoryRow[]): Line[] {
  return history
    .map(({ text, opens }, index) => {
      const next = history[index + 1];
      const compact = withoutWhitespace(text);
      return {
        text,
        opens,
        compact,
        key: rowKey(compact),
        closes: !next?.text.trim() || next.opens !== null,
      };
    })
    .filter(({ compact }) => compact !== '');
}

/** Every echo of the text, top to bottom: whole, a head that the agent cut short, or a tail at the top. */
export function findEchoes(lines: Line[], text: string): Echo[] {
  const whole = withoutWhitespace(text);
  const tail = tailEcho(lines, whole);
  const echoes = tail ? [tail] : [];
  for (const [start, { opens }] of lines.entries()) {
    if (opens !== 'user' || start < (echoes.at(-1)?.end ?? 0)) continue;
    const echo = echoFrom(lines, start, whole);
    if (echo) echoes.push(echo);
  }
  return echoes;
}

function echoFrom(lines: Line[], start: number, whole: string): Echo | undefined {
  let length = 0;
  const head = (end: number, shown: number): Echo | undefined =>
    shown > 0 ? { start, end, part: whole.slice(0, shown), whole: false } : undefined;
  for (const [offset, { text, compact: drawn, closes }] of lines.slice(start).entries()) {
    const mayBeStale = text.includes('\ufe0f') && !whole.startsWith(drawn, length);
    const fresh = mayBeStale ? withoutStaleCells(text) : drawn;
    const compact = whole.startsWith(fresh, length) ? fresh : drawn;
    const end = start + offset + 1;
    if (!whole.startsWith(compact, length)) {
      if (ELISION_ROW.test(compact)) return head(end, length);
      const kept = withoutEllipsis(compact);
      return whole.startsWith(kept, length) ? head(end, length + kept.length) : undefined;
    }
    length += compact.length;
    if (length === whole.length && closes) return { start, end, part: whole, whole: true };
  }
  return undefined;
}

/** The end of a message whose start has scrolled off. A message that lost its start would open with a mark. */
function tailEcho(lines: Line[], whole: string): Echo | undefined {
  if (lines[0]?.opens !== null) return undefined;
  let part = '';
  let echo: Echo | undefined;
  for (const [index, { compact, closes }] of lines.entries()) {
    part += compact;
    if (part.length > whole.length) break;
    if (closes && part.length >= MIN_MATCH_CHARS && whole.endsWith(part)) {
      echo = { start: 0, end: index + 1, part, whole: false };
    }
  }
  return echo;
}

/** Starts a row that is stored as its digest. No message holds this character. */
const DIGEST_MARK = '\x01';

const keys = memo<string>(4000);

/** The same for a row, given without its white space, and for its redacted form. */
export function rowKey(compact: string): string {
  if (compact.startsWith(DIGEST_MARK)) return compact;
  return keys(compact, () => DIGEST_MARK + digestOf(compact).slice(0, 12));
}

export const MARKDOWN = /[*_`~[\\|]|^ *[#>+-]/m;

/** The echoes of a text as it stands or, with none, as Markdown. Claude drops the backticks of an echo. */
export function plainOrRenderedEchoes(lines: Line[], text: string): Echo[] {
  const plain = findEchoes(lines, text);
  if (plain.length > 0 || !MARKDOWN.test(text)) return plain;
  return findEchoes(wordsOnly(lines), wordsOf(text)).filter(({ part }) => part !== '');
}

export function wordsOnly(screen: Line[]): Line[] {
  return screen.map((line) => ({ ...line, compact: wordsOf(line.compact) }));
}

export function wordsOf(text: string): string {
  return withoutWhitespace(text).replace(/[^\p{L}\p{N}]+/gu, '');
}
