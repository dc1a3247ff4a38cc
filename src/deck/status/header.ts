import { STATUS_STYLES } from '../../delivery/wording.ts';
import { type StateStyle, stateStyle } from '../../fleet/agent.ts';
import type { MailOverview } from '../../machines/watcher.ts';
import { plural } from '../../system/text.ts';
import { goesOnByItself, isNew } from '../agents/attention.ts';
import { FAILED_STYLE, NEW_STYLE, STALLED_STYLE, styleOf } from '../agents/row.ts';
import { type AgentsState, agentsOf } from '../agents/slice.ts';
import { isUndelivered, receiptsOf } from '../mail/slice.ts';
import { progressPhrase } from '../plans/view.ts';
import { dim, type Line, lineWidth, type Phrase, separated } from '../text/line.ts';

interface HeaderView {
  /** The name, and the counts. */
  left: Line;
  /** The number of alarms, and the courier. */
  right: Line;
}

const ROOMY_NAME = ' readback  ';
const TIGHT_NAME = 'readback ';

/** `always` shows even at zero. `calm` is no problem, so a narrow line leaves it out. */
const COUNTED = [
  { word: 'blocked', style: stateStyle({ state: 'blocked', stuck: false }), rank: 'always' },
  { word: 'failed', style: FAILED_STYLE, rank: 'problem' },
  { word: 'stalled', style: STALLED_STYLE, rank: 'problem' },
  { word: 'stuck', style: stateStyle({ state: 'draft', stuck: true }), rank: 'always' },
  { word: 'busy', style: stateStyle({ state: 'busy', stuck: false }), rank: 'calm' },
  { word: 'new', style: NEW_STYLE, rank: 'calm' },
  { word: 'undelivered', style: STATUS_STYLES.inbox, rank: 'always' },
] as const;

type Counted = (typeof COUNTED)[number];
type Counts = Record<Counted['word'] | 'agents' | 'alarms', number>;

export function selectCounts(state: AgentsState): Counts {
  const agents = agentsOf(state);
  const shownAs = ({ glyph }: StateStyle): number =>
    agents.filter((agent) => styleOf(agent).glyph === glyph).length;
  return {
    agents: agents.length,
    stuck: agents.filter((agent) => agent.stuck).length,
    blocked: agents.filter((agent) => agent.state === 'blocked' && !goesOnByItself(agent)).length,
    failed: shownAs(FAILED_STYLE),
    stalled: shownAs(STALLED_STYLE),
    busy: agents.filter((agent) => agent.state === 'busy' && !agent.stall).length,
    new: agents.filter((agent) => isNew(state, agent)).length,
    undelivered: receiptsOf(state).filter(isUndelivered).length,
    alarms: state.causes.filter(({ isMending }) => !isMending).length,
  };
}

function leftSide(name: string, labels: Phrase[], separator = ''): Line {
  return [{ text: name, bold: true }, ...separated(labels, dim(separator))];
}

/** The ways to write the line, best first. Words outrank the courier's label, unless that says why mail waits. */
function candidates(
  counts: Counts,
  { courier, paused }: Pick<MailOverview, 'courier' | 'paused'>,
  plan?: Phrase,
): HeaderView[] {
  const labels = (shown: Counted[], form: 'words' | 'glyphs' = 'words'): Phrase[] => [
    ...shown.map(({ word, style: { glyph, colour }, rank }): Phrase => {
      const text = form === 'words' ? `${counts[word]} ${word}` : `${counts[word]}${glyph}`;
      return counts[word] > 0 ? { text, tone: colour, bold: rank !== 'calm' } : dim(text);
    }),
    ...(plan ? [{ ...plan, text: `${plan.text} ` }] : []),
  ];
  const all = COUNTED.filter(({ word, rank }) => counts[word] > 0 || (rank === 'always' && !plan));
  const problems = all.filter(({ rank }) => rank !== 'calm');
  const inWords = [
    leftSide(ROOMY_NAME, [{ text: plural(counts.agents, 'agent') }, ...labels(all)], ' · '),
    leftSide(ROOMY_NAME, labels(all), ' · '),
    leftSide(TIGHT_NAME, labels(all), '  '),
    leftSide(ROOMY_NAME, labels(problems), ' · '),
    ...(plan ? [] : [leftSide(TIGHT_NAME, labels(problems), ' ')]),
  ];
  const glyphs = labels(problems, 'glyphs');
  const inGlyphs = [leftSide(ROOMY_NAME, glyphs, '  '), leftSide(TIGHT_NAME, glyphs, ' ')];

  const mailStalled = paused || (!courier && counts.undelivered > 0);
  const alarms: Line =
    counts.alarms > 0 ? [{ text: ` ${plural(counts.alarms, 'alarm')} `, tone: 'red', bold: true }] : [];
  const courierLabel: Phrase = {
    text: paused ? ' paused' : ` courier ${courier ? 'on' : 'off'}`,
    tone: mailStalled ? 'yellow' : 'dim',
  };
  const beside = (lefts: Line[], right: Line): HeaderView[] => lefts.map((left) => ({ left, right }));
  return [
    ...beside(inWords, [...alarms, courierLabel]),
    ...beside(mailStalled ? [] : inWords, alarms),
    ...beside(inGlyphs, [...alarms, courierLabel]),
    ...beside(inGlyphs, alarms),
  ];
}

/** The fullest first line that fits. Even the shortest has the name and every problem. */
export function selectHeader(state: AgentsState): HeaderView {
  const { overview, plans } = state;
  const counts = selectCounts(state);
  const plan = plans.find((each) => each.state !== 'finished');
  const withLabel = (label?: Phrase): HeaderView[] => (overview ? candidates(counts, overview, label) : []);
  // The due time is worth less than the counts in words, and the plan less than the counts in glyphs.
  const views = [
    ...(plan
      ? [...withLabel(progressPhrase(plan)).slice(0, 2), ...withLabel(progressPhrase(plan, true))]
      : []),
    ...withLabel(),
  ];
  const fitting = views.find(({ left, right }) => lineWidth([...left, ...right]) <= state.size.width);
  return fitting ?? views.at(-1) ?? { left: leftSide(ROOMY_NAME, []), right: [] };
}
