import type { EndingMark, HistoryRow, ShownFailureKind } from './reading.ts';

/** How a turn's rows end it. */
export interface ShownEnding {
  /** Undefined where they end with no notice, as an answer does. */
  outcome: Exclude<EndingMark['outcome'], 'none'> | undefined;
  /** With `failed`, where the notice tells. */
  failure?: ShownFailureKind | undefined;
  /** In one line. */
  notice: string;
  /** The other rows: the answer, or as much of it as came. */
  reply: string;
}

/** How providers say that a plan or a budget is used up. A plain 429 passes in seconds, and is not among these. */
export const QUOTA_WORDS: RegExp =
  /(hit|reached|exceeded|exhausted) (your|the|today's) [\w'’ -]{0,40}(usage limit|spend(ing)? (limit|cap)|quota|allowance)|(usage|spend(ing)?) limit (reached|exceeded)|(?<!disk )quota (exceeded|exhausted)|insufficient[ _](quota|balance|credits)|out of (\w+ )?credits/i;

/** An agent passes on its provider's error, so these hold for every agent. The first that fits wins. */
const PROVIDER_ERRORS: [ShownFailureKind, RegExp][] = [
  ['usage-limit', QUOTA_WORDS],
  ['usage-limit', /credit balance|hit your limit|usage-exhausted|ClinePass limit/i],
  [
    'context',
    /context[ _.](length|window|limit|overflow)|context under the|(prompt|input|context) is too (long|large)|token count .{0,30}exceeds/i,
  ],
  ['empty', /empty (response|stop|reply)|no response was returned/i],
  ['cut', /content[ _-]filter|max(imum)?[ _](output[ _])?tokens|output (token )?(limit|max)/i],
  ['auth', /(?<![\w.-])401\b|unauthori[sz]ed|unauthenticated|authenticat|api[ _-]key|\/login\b/i],
  [
    'transient',
    /(?<![\w.-])(408|429|50[0234]|529)\b|rate[ _-]limit|overloaded|unavailable|high demand|server[ _]error|timed out|(connection|network) (error|reset|refused|closed|lost)|fetch failed|disconnected|\bterminated\b|ECONN|socket/i,
  ],
];

/** The kind of failure that a provider's error tells of, if any. */
export function failureIn(error: string): ShownFailureKind | undefined {
  return PROVIDER_ERRORS.find(([, words]) => words.test(error))?.[0];
}

/** How the rows of one turn end it, once its agent is at rest. */
export function endingOf(rows: HistoryRow[]): ShownEnding {
  const { start, end } = closingNotice(rows);
  if (start !== undefined) return noticeIn(rows, start, end);
  const warning = rows.findLastIndex(({ ending }) => ending?.anywhere);
  if (warning >= 0) {
    const next = rows.findIndex(({ opens }, at) => at > warning && opens !== null);
    const after = next < 0 ? end : next;
    return {
      ...noticeIn(rows, warning, after),
      reply: textOf(rows.slice(0, end).toSpliced(warning, after - warning)),
    };
  }
  const reply = textOf(rows.slice(0, end));
  // "Worked for 3s" right below the echo.
  if (reply === '' && end < rows.length) return { outcome: 'failed', failure: 'empty', notice: '', reply };
  return { outcome: undefined, notice: '', reply };
}

/** The rows of the failure that ends a conversation, if one does. */
export function closingError(history: HistoryRow[]): string[] {
  const { start, end } = closingNotice(history);
  const rows = history.slice(start ?? end, end);
  return rows[0]?.ending?.outcome === 'failed' ? rows.map(({ text }) => text) : [];
}

/** Where the notice that ends these rows starts, if one does. Rows such as "Worked for 3s" lie beyond `end`. */
export function closingNotice(rows: HistoryRow[]): { start: number | undefined; end: number } {
  let start: number | undefined;
  let end = rows.length;
  for (const [at, { ending, opens, text }] of [...rows.entries()].reverse()) {
    const found = start === undefined ? undefined : rows[start]?.ending?.outcome;
    if (!ending) {
      if (opens || (found && text !== '' && rows[at - 1]?.text === '')) break;
    } else if (!found) {
      if (ending.outcome === 'none') end = at;
      else start = at;
    } else if (found === 'unknown' && ending.outcome === 'failed') {
      // opencode draws an error above a summary that tells nothing.
      [start, end] = [at, start ?? end];
    } else if (ending.outcome === found) {
      // Grok marks every row of an error, and Claude adds a second notice to a limit's.
      start = at;
    } else break;
  }
  return { start, end };
}

function noticeIn(rows: HistoryRow[], start: number, end: number): ShownEnding {
  const marks = rows.slice(start, end).flatMap(({ ending }) => ending ?? []);
  const outcome = marks[0]?.outcome === 'none' ? undefined : marks[0]?.outcome;
  const notice = textOf(rows.slice(start, end)).replace(/\s+/g, ' ').trim();
  const failure = marks.findLast((mark) => mark.failure)?.failure ?? failureIn(notice);
  return { outcome, ...(outcome === 'failed' && { failure }), notice, reply: textOf(rows.slice(0, start)) };
}

function textOf(rows: HistoryRow[]): string {
  return rows
    .map(({ text }) => text.trimEnd())
    .join('\n')
    .replace(/^\n+|\n+$/g, '');
}
