import { STATUS_STYLES } from '../../delivery/status-style.ts';
import { stateStyle } from '../../fleet/state-style.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { plural } from '../../system/text.ts';
import type { DeckState } from '../store/state.ts';
import type { Tone } from '../text/tone.ts';
import { FAILED_STYLE, NEW_STYLE } from './agent-row.ts';
import { type Counts, selectCounts } from './counts.ts';

interface Label {
  text: string;
  tone: Tone;
  bold?: boolean;
}

interface HeaderView {
  name: string;
  counts: Label[];
  separator: string;
  /** On the right: the number of alarms, and the courier. */
  status: Label[];
}

type LeftSide = Omit<HeaderView, 'status'>;

const ROOMY_NAME = ' readback  ';
const TIGHT_NAME = 'readback ';

/** `always` shows even at zero. `calm` is no problem, so a narrow line leaves it out. */
const COUNTED = [
  { word: 'blocked', style: stateStyle({ state: 'blocked', stuck: false }), rank: 'always' },
  { word: 'failed', style: FAILED_STYLE, rank: 'problem' },
  { word: 'stuck', style: stateStyle({ state: 'draft', stuck: true }), rank: 'always' },
  { word: 'busy', style: stateStyle({ state: 'busy', stuck: false }), rank: 'calm' },
  { word: 'new', style: NEW_STYLE, rank: 'calm' },
  { word: 'undelivered', style: STATUS_STYLES.inbox, rank: 'always' },
] as const;

type Counted = (typeof COUNTED)[number];

function labelsOf(counts: Counts, shown: Counted[], form: 'words' | 'glyphs'): Label[] {
  return shown.map(({ word, style: { glyph, colour }, rank }) => {
    const text = form === 'words' ? `${counts[word]} ${word}` : `${counts[word]}${glyph}`;
    return counts[word] > 0 ? { text, tone: colour, bold: rank !== 'calm' } : { text, tone: 'dim' };
  });
}

/**
 * The ways to write the line, best first. Words outrank the courier's label, unless it is off while mail
 * waits.
 */
function candidates(counts: Counts, courier: boolean): HeaderView[] {
  const all = COUNTED.filter(({ word, rank }) => counts[word] > 0 || rank === 'always');
  const problems = all.filter(({ rank }) => rank !== 'calm');
  const words = (shown: Counted[]): Label[] => labelsOf(counts, shown, 'words');
  const agents: Label = { text: plural(counts.agents, 'agent'), tone: 'plain' };
  const inWords: LeftSide[] = [
    { name: ROOMY_NAME, counts: [agents, ...words(all)], separator: ' · ' },
    { name: ROOMY_NAME, counts: words(all), separator: ' · ' },
    { name: TIGHT_NAME, counts: words(all), separator: '  ' },
    { name: ROOMY_NAME, counts: words(problems), separator: ' · ' },
    { name: TIGHT_NAME, counts: words(problems), separator: ' ' },
  ];
  const inGlyphs: LeftSide[] = [
    { name: ROOMY_NAME, counts: labelsOf(counts, problems, 'glyphs'), separator: '  ' },
    { name: TIGHT_NAME, counts: labelsOf(counts, problems, 'glyphs'), separator: ' ' },
  ];

  const mailStalled = !courier && counts.undelivered > 0;
  const alarms: Label[] =
    counts.alarms > 0 ? [{ text: ` ${plural(counts.alarms, 'alarm')} `, tone: 'red', bold: true }] : [];
  const withCourier: Label[] = [
    ...alarms,
    { text: ` courier ${courier ? 'on' : 'off'}`, tone: mailStalled ? 'yellow' : 'dim' },
  ];
  const beside = (lefts: LeftSide[], status: Label[]): HeaderView[] =>
    lefts.map((left) => ({ ...left, status }));
  return [
    ...beside(inWords, withCourier),
    ...beside(mailStalled ? [] : inWords, alarms),
    ...beside(inGlyphs, withCourier),
    ...beside(inGlyphs, alarms),
  ];
}

function headerWidth({ name, counts, separator, status }: HeaderView): number {
  const join = (labels: Label[], by: string): string => labels.map(({ text }) => text).join(by);
  return widthOf(name + join(counts, separator) + join(status, ''));
}

/** The fullest first line that fits. Even the shortest has the name and every problem. */
export function selectHeader(state: DeckState): HeaderView {
  const counts = selectCounts(state);
  const views = counts ? candidates(counts, state.overview?.courier ?? false) : [];
  const fitting = views.find((view) => headerWidth(view) <= state.size.width);
  return fitting ?? views.at(-1) ?? { name: ROOMY_NAME, counts: [], separator: '', status: [] };
}
