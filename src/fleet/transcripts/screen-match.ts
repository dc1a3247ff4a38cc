import { lettersOf } from '../../system/text.ts';
import type { Said } from './read.ts';

const SAMPLE_CHARS = 40;
const SAMPLED_LINES = 3;

/** How far a pane shows a transcript's last turns. */
export interface ScreenMatch {
  /** How many entries show in order, back from the last answer or refusal. */
  depth: number;
  /** What shows is more than a stock answer such as "Done.": it has its prompt, is long, or is a refusal. */
  isDistinctive: boolean;
  /** The transcript holds an answer or a refusal. */
  hasAnswer: boolean;
}

/** A prompt that has no answer yet is passed over: a pane that dropped the same text shows its echo too. */
export function screenMatchOf(newestFirst: Said[], screenLetters: string): ScreenMatch {
  const said = newestFirst.filter(({ text = '' }) => lettersOf(text));
  const answer = said.findIndex(({ is }) => is !== 'prompt');
  const match = { depth: 0, isDistinctive: false, hasAnswer: answer >= 0 };
  let above = screenLetters;
  for (const { is, text = '' } of answer < 0 ? [] : said.slice(answer)) {
    const at = samplesOf(text)
      .map((sample) => above.lastIndexOf(sample))
      .find((index) => index >= 0);
    if (at === undefined) break;
    match.depth += 1;
    match.isDistinctive ||= is !== 'words' || lettersOf(text).length >= 2 * SAMPLE_CHARS;
    above = above.slice(0, at);
  }
  return match;
}

export function lettersIn(rows: { text: string }[]): string {
  return lettersOf(rows.map(({ text }) => text).join(''));
}

/** The end of a text, and its ends without the last line or two, which may hold a link or a code fence's name. */
function samplesOf(text: string): string[] {
  const lines = text.split('\n').map(lettersOf).filter(Boolean);
  return Array.from({ length: SAMPLED_LINES }, (_, dropped) =>
    lines
      .slice(0, Math.max(0, lines.length - dropped))
      .join('')
      .slice(-SAMPLE_CHARS),
  ).filter((sample, dropped) => dropped === 0 || sample.length === SAMPLE_CHARS);
}
