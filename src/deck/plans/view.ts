import { STATUS_STYLES } from '../../delivery/wording.ts';
import type { PlanProgress, PlanStep, PlanTree } from '../../plans/progress.ts';
import { needsPerson } from '../../plans/report.ts';
import { stepLabel, stepNote, stepState } from '../../plans/wording.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { oneLine } from '../../system/text.ts';
import { formatAge, formatClock } from '../../system/time.ts';
import { scrollTo } from '../geometry.ts';
import { type MailState, receiptsOf } from '../mail/slice.ts';
import { isMending } from '../mail/words.ts';
import { plainPreview } from '../markdown/render.ts';
import { memoise, roomIn } from '../shared/slice.ts';
import { DOT, dim, type Line, lineWidth, type Phrase, type Tone } from '../text/line.ts';
import { type PanelView, titlePhrase } from '../text/panel.ts';
import { wrapAtMost } from '../text/wrap.ts';

const TIME_WIDTH = '23:40'.length;
/** The pointer, the glyph and the gaps between the columns. */
const FIXED_WIDTH = 7;
/** In a narrower panel, the time goes with the note, and leaves its room to the step's name. */
const WIDTH_FOR_TIME = 58;
/** With less room than this beside a step, its note goes below it. */
const ROOM_FOR_NOTE = 20;
const MOST_NOTE_ROWS = 4;
const INDENT = '    ';

/** As in "night 3 of 8, due 06:00". */
export function progressPhrase({ name, state, answered, total, due }: PlanProgress, isBrief = false): Phrase {
  const standing = state === 'running' ? due && `due ${formatClock(due)}` : state;
  const text = isBrief
    ? `${name} ${answered}/${total}`
    : `${name} ${answered} of ${total}${standing ? `, ${standing}` : ''}`;
  return { text, tone: state === 'stuck' ? 'red' : 'plain' };
}

function markOf(step: PlanStep): { glyph: string; colour: Tone } {
  if (needsPerson(step)) return { glyph: '!', colour: 'red' };
  if (isMending(step)) return { glyph: '◷', colour: 'yellow' };
  return step.outcome === 'working' ? { glyph: '◐', colour: 'cyan' } : STATUS_STYLES[step.status];
}

function stateOf(step: PlanStep, isBrief: boolean): string {
  const { outcome, check, followUps, waitsFor } = step;
  const state = waitsFor === 'recovery' ? 'recovering' : stepState(step);
  if (isBrief || needsPerson(step)) return state;
  if (outcome === 'answered' && check) return `${state} · check passed`;
  return state === 'working' && followUps.length > 0 ? `${state} · follow-up ${followUps.length}` : state;
}

/** When it goes on, else how long it has worked, else when it ended. */
function timeOf({ goesAt, outcome, outcomeAt, evidence }: PlanStep, now: number): string {
  if (goesAt) return formatClock(goesAt);
  if (outcome === 'working') return evidence ? formatAge(now - evidence.at) : '';
  return outcomeAt ? formatClock(outcomeAt) : '';
}

/** What its agent was last told: the brief, or a follow-up, which says what went wrong. */
function latestWords({ followUps, preview }: PlanStep, state: MailState): string {
  return receiptsOf(state).find(({ id }) => id === followUps.at(-1))?.preview ?? preview;
}

function noteOf(step: PlanStep, { steps }: PlanTree): string {
  const note = stepNote({ ...step, answerPreview: step.answerPreview && plainPreview(step.answerPreview) });
  if (!isMending(step) && !(needsPerson(step) && step.outcome)) return note;
  const behind = new Set([step.step]);
  for (const name of behind)
    for (const other of steps) if (other.awaits.includes(name)) behind.add(other.step);
  const waiting = behind.size > 1 && (behind.size === 2 ? '1 step waits' : `${behind.size - 1} steps wait`);
  const words = isMending(step) ? ['goes on by itself', waiting, step.outcomeDetail] : [waiting, note];
  return oneLine(words.filter(Boolean).join('; '));
}

const rowsOf = memoise((trees: PlanTree[]) =>
  trees.flatMap((tree) => tree.steps.map((step) => ({ tree, step }))),
);

function cell(text: string, width: number): string {
  const [shown = ''] = wrapAtMost(1, text, width);
  return shown + ' '.repeat(Math.max(width - widthOf(shown), 0));
}

export function selectPlans(state: MailState): PanelView {
  const { trees = [], selectedEntry, now } = state;
  const { width, height } = roomIn(state, 'plans');
  const rows = rowsOf(trees);
  const isBrief = width < 90;
  const widest = (textOf: (step: PlanStep) => string, most: number): number =>
    Math.min(Math.max(1, ...rows.map(({ step }) => widthOf(textOf(step)))), Math.floor(most));
  const stateWidth = widest((step) => stateOf(step, isBrief), width / 3);
  const toWidth = widest(({ to }) => to, width / 5);
  const timeWidth = width < WIDTH_FOR_TIME ? 0 : TIME_WIDTH + 1;
  const labelRoom = width - FIXED_WIDTH - stateWidth - toWidth - timeWidth;
  const labelWidth = widest(stepLabel, timeWidth ? Math.min(labelRoom, width / 3) : labelRoom);

  function linesOf({ tree, step }: (typeof rows)[number]): Line[] {
    const isSelected = step.id === selectedEntry;
    const { glyph, colour } = markOf(step);
    const time = timeOf(step, now);
    const words = noteOf(step, tree) || (step.outcome === 'working' && latestWords(step, state));
    const note = [!timeWidth && time, words].filter(Boolean).join('  ');
    const tone = step.outcome === 'answered' && !needsPerson(step) ? 'plain' : colour;
    const head: Line = [
      titlePhrase(isSelected ? '▸ ' : '  '),
      { text: `${glyph} `, tone: colour },
      { text: cell(stepLabel(step), labelWidth), bold: isSelected, inverse: isSelected },
      dim(` ${cell(step.to, toWidth)} `),
      { text: cell(stateOf(step, isBrief), stateWidth), tone },
      dim(timeWidth ? `${time.padStart(timeWidth)} ` : ''),
    ];
    const heading =
      trees.length > 1 && step === tree.steps[0]
        ? [[{ text: ' ' }, { ...progressPhrase(tree), bold: true }]]
        : [];
    const room = width - lineWidth(head) - 2;
    if (widthOf(note) <= room || (room >= ROOM_FOR_NOTE && !isSelected))
      return [...heading, [...head, { text: note && ` ${note}` }]];
    const below = wrapAtMost(isSelected ? MOST_NOTE_ROWS : 1, note, width - INDENT.length - 1);
    return [...heading, head, ...(note ? below : []).map((text) => [dim(INDENT + text)])];
  }

  // Only the steps that could be in view are drawn.
  const focus = Math.max(
    rows.findIndex(({ step }) => step.id === selectedEntry),
    0,
  );
  const above = rows.slice(Math.max(focus - height, 0), focus).flatMap(linesOf);
  const lines = [...above, ...rows.slice(focus, focus + height).flatMap(linesOf)];
  const top = scrollTo(above.length, lines.length, height);
  const [only, second] = trees;
  return {
    title: only && !second ? [titlePhrase('Plan'), DOT, progressPhrase(only)] : 'Plans',
    focused: state.focus === 'plans',
    indent: 0,
    lines: only ? lines.slice(top, top + height) : [[dim(' None yet. `readback run FILE` runs one.')]],
    notes: [lines.length > height && `${focus + 1} of ${rows.length}`],
  };
}
