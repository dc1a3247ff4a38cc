import type { Frame } from '../system/ansi/frame.ts';
import { readAroundBox } from './classify.ts';
import type { ProfileMatch } from './matches.ts';
import { isUnknownMarker, markerAdvice } from './pasted.ts';
import type { BoxShape, Profile, Rule } from './profile.ts';
import type { Reading } from './reading.ts';
import { BOX_STEPS, type BoxMiss, tryShape } from './screen/box.ts';
import { type Page, pageOf, pageWithBox } from './screen/page.ts';
import { matchRules, type Regions, regionsWithoutBox, rowTexts } from './screen/rules.ts';

/** A part of a profile that nearly fits a frame. */
export interface ProfileMiss {
  /** Its table in the profile: `boxes.main`, `rules.dialog`. */
  key: string;
  /** What fits, and what does not. */
  detail: string;
  /** The row at fault, if there is one. */
  rows: ProfileMatch['rows'];
}

/** `say` is given the row as a person counts it: "row 31". */
interface Miss {
  key: string;
  row?: number | undefined;
  say(row: string): string;
}

/** A pattern such as `/\S/` is no sign by itself, and leaves everything to its region. */
const ANY_ROW = 'Any words, in any row';

const BOX_WORDS: Record<Exclude<BoxMiss['step'], 'start'>, (row: string, found: string) => string> = {
  top: (row) => `the bottom matches ${row}; no row above it fits the top`,
  padding: (row) => `the bottom matches; with no top, ${row} should be a bare gutter`,
  indented_footer: (row) => `the prompt matches ${row}; no footer follows a blank row below it`,
  prompt: (row) => `the edges match; ${row} does not start with the prompt`,
  gutter: (row, found) => `${found}; ${row} fits no gutter`,
  draws_cursor: (row, found) => `${found} from ${row}; no cell there is reversed, as \`draws_cursor\` asks`,
  above: (row, found) => `${found}; the rows above ${row} do not fit \`above\``,
  below: (row, found) => `${found}; ${row} does not fit \`below\``,
  never_below: (row, found) => `${found}; ${row} fits \`never_below\``,
};

/** Why parts of a profile did not fit this frame. Only `explain` asks, so a reading pays nothing for it. */
export function nearMisses(
  profile: Profile,
  frame: Frame,
  reading: Reading,
  matches: ProfileMatch[],
): ProfileMiss[] {
  const { box, ...page } = pageWithBox(profile, frame);
  const regions = box ? readAroundBox(profile, page, box).regions : regionsWithoutBox(page);
  const unmatched = profile.rules.filter(
    ({ name }) => !matches.some((match) => match.key !== null && match.name === name),
  );
  const { draft, state } = reading;
  const misses = [
    // A dialog is meant to hide the box.
    ...(box || (state !== 'unknown' && state !== 'starting') ? [] : nearestBoxes(profile, page)),
    ...unmatched.flatMap((rule) => missOfRule(rule, regions, rowTexts(page.rows))),
    ...(draft && isUnknownMarker(draft, profile.input)
      ? [{ key: 'input.markers', row: box?.first, say: () => markerAdvice(draft) }]
      : []),
    ...(reading.rule === 'dialog' && !reading.dialog ? [missOfDialog(profile)] : []),
  ];
  const first = pageOf(frame).status?.isOnTop ? 2 : 1;
  return misses.map(({ key, row = -1, say }) => ({
    key,
    detail: say(`row ${row + first}`),
    rows: page.rows[row] ? [{ number: row + first, text: page.rows[row].text.trimEnd() }] : [],
  }));
}

/** The shapes that got furthest. */
function nearestBoxes({ boxes }: Profile, { rows }: Page): Miss[] {
  const tried = boxes.flatMap((shape) => {
    const miss = tryShape(rows, shape);
    return 'step' in miss ? { shape, ...miss, rank: BOX_STEPS.indexOf(miss.step) } : [];
  });
  const furthest = Math.max(...tried.map(({ rank }) => rank));
  return tried
    .filter(({ rank }) => rank === furthest)
    .map(({ shape, step, row }) => ({
      key: `boxes.${shape.key}`,
      row,
      say: (at) => boxWords(shape, step, at),
    }));
}

function boxWords({ bottom }: BoxShape, step: BoxMiss['step'], row: string): string {
  if (step === 'start') return `no row fits the ${bottom ? 'bottom edge' : 'prompt'}`;
  return BOX_WORDS[step](row, bottom ? 'the edges and the prompt match' : 'the prompt matches');
}

function missOfRule({ unless, ...rule }: Rule, regions: Regions, lines: string[]): Miss[] {
  const key = `rules.${rule.key}`;
  if (rule.match.test(ANY_ROW)) return [];
  const row = lines.findLastIndex(
    (line) => matchRules([{ ...rule, in: ['tail'] }], { tail: [line] }).length > 0,
  );
  if (matchRules([rule], regions).length > 0)
    return [{ key, row, say: (at) => `it matches${row < 0 ? '' : ` ${at}`}, but so does its \`unless\`` }];
  // These are looked at only once no turn runs, or are no rows of the screen.
  if (row < 0 || rule.in.every((region) => ['latest', 'error', 'title'].includes(region))) return [];
  const why = regions.tail && !rule.in.includes('tail') ? ', which a screen with no box lacks' : '';
  return [{ key, row, say: (at) => `it matches ${at}, outside its regions (${rule.in.join(', ')})${why}` }];
}

function missOfDialog({ dialog: { pointer, buttons } }: Profile): Miss {
  const why =
    pointer || buttons
      ? 'no question with a list at its `pointer`, or a row of `buttons`, shows'
      : 'it has neither `pointer` nor `buttons`';
  return { key: 'dialog', say: () => `${why}, so \`choose\` cannot answer` };
}
