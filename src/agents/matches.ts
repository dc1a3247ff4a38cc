import type { Frame } from '../system/ansi/frame.ts';
import { readAroundBox, rulesAtRest } from './classify.ts';
import { closingError } from './ending.ts';
import type { Region } from './format/screen.ts';
import type { Profile, Rule } from './profile.ts';
import type { Reading, State } from './reading.ts';
import type { Box } from './screen/box.ts';
import { rowsAbove } from './screen/history.ts';
import { type Page, pageOf, pageWithBox } from './screen/page.ts';
import { matchRules, type Regions, regionsWithoutBox, rowTexts } from './screen/rules.ts';
import { splitWidgets } from './screen/widgets.ts';

/** A part of a profile, or a rule of readback's own, that fits a frame. */
export interface ProfileMatch {
  type: 'box' | 'widget' | 'rule';
  name: string;
  /** Its key in the profile, which a mend names: `dialog_title`. Null for a rule of readback's own. */
  key: string | null;
  state: State | null;
  /** Where a profile's rule matched. */
  region: Region | null;
  /** Counted from 1. None for the pane's title, or for a fact such as copy mode. */
  rows: { number: number; text: string }[];
  /** It gave the state. */
  wins: boolean;
}

interface LocatedMatch extends Omit<ProfileMatch, 'rows' | 'wins'> {
  indices: number[];
}

/** Everything that fits the frame of this reading, for a person who writes a profile. */
export function matchesOf(profile: Profile, frame: Frame, reading: Reading): ProfileMatch[] {
  const { box, ...page } = pageWithBox(profile, frame);
  const found = box
    ? aroundBox(profile, page, box, reading)
    : rulesIn(profile, regionsWithoutBox(page), page);
  const winner = found.find(({ name, state }) => name === reading.rule && state === reading.state);
  const lines = rowTexts(page.rows);
  const own: LocatedMatch = {
    type: 'rule',
    name: reading.rule,
    key: null,
    state: reading.state,
    region: null,
    indices:
      box && reading.draft !== null && reading.signs[0] === lines[box.top]
        ? range(box.top, box.end)
        : locate(
            reading.signs.flatMap((sign) => sign.split('\n')),
            lines,
            range(0, lines.length),
          ),
  };
  const first = pageOf(frame).status?.isOnTop ? 2 : 1;
  return (winner ? found : [...found, own]).map((each) => {
    const { indices, ...match } = each;
    const rows = indices.map((index) => ({ number: index + first, text: lines[index] ?? '' }));
    return { ...match, rows, wins: each === (winner ?? own) };
  });
}

function aroundBox(profile: Profile, page: Page, box: Box, { history }: Reading): LocatedMatch[] {
  const { typed, placeholder, regions } = readAroundBox(profile, page, box);
  const rules = rulesIn(profile, regions, page, box);
  const above = rowsAbove(page.rows, box.top, box.shape.history ?? profile.history);
  const working = rules.some(({ state }) => state === 'busy');
  const { shown, rest } = splitWidgets(above, profile.widgets, { boxText: typed + placeholder, working });
  const pinned = box.top - above.length;
  const widgets = shown.map(
    ({ widget: { name, key, state = null }, lines, start }): LocatedMatch => ({
      type: 'widget',
      name,
      key,
      state,
      region: null,
      indices: range(pinned + start, pinned + start + lines.length),
    }),
  );
  const latest = rowTexts(rest).slice(rowTexts(rest).lastIndexOf('') + 1);
  const { name, key } = box.shape;
  return [
    { type: 'box', name, key, state: null, region: null, indices: range(box.top, box.end) },
    ...widgets,
    ...rules,
    ...rulesIn(
      { rules: rulesAtRest(profile) },
      { ...regions, latest, error: closingError(history) },
      page,
      box,
    ),
  ];
}

function rulesIn(
  { rules }: Pick<Profile, 'rules'>,
  regions: Regions,
  { rows }: Page,
  box?: Box,
): LocatedMatch[] {
  const lines = rowTexts(rows);
  const inRegion = (rule: Rule, region: Region): LocatedMatch[] =>
    matchRules([{ ...rule, in: [region] }], regions).map(({ state, signs }) => {
      const within = rowsOfRegion(region, lines.length, box);
      const located = locate(signs, lines, within);
      // A masked footer or a wrapped placeholder is no row's own text.
      const indices = located.length > 0 ? located : within.filter((index) => lines[index]);
      return { type: 'rule', name: rule.name, key: rule.key, state, region, indices };
    });
  return rules.flatMap((rule) => rule.in.flatMap((region) => inRegion(rule, region)).slice(0, 1));
}

function rowsOfRegion(region: Region, height: number, box: Box | undefined): number[] {
  if (region === 'title') return [];
  if (!box || region === 'screen' || region === 'unfocused') return range(0, height);
  if (region === 'top_row') return [0];
  if (region === 'edge') return [box.top];
  if (region === 'below_box') return [box.end];
  if (region === 'prompt' || region === 'muted_prompt') return [box.first];
  if (region === 'box' || region === 'placeholder') return range(box.top, box.end);
  return ['above_box', 'overlay', 'latest', 'error'].includes(region)
    ? range(0, box.top)
    : range(box.end, height);
}

/** The lowest rows that hold these texts, in their order. */
function locate(texts: string[], lines: string[], within: number[]): number[] {
  const indices: number[] = [];
  for (const text of texts.map((each) => each.trim()).toReversed()) {
    const index = within.findLast((at) => at < (indices[0] ?? Infinity) && lines[at]?.includes(text));
    if (text && index !== undefined) indices.unshift(index);
  }
  return indices;
}

function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}
