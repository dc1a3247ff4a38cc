import { type Dialog, type DialogOption, hasCheckboxes } from '../../agents/reading.ts';
import type { Agent } from '../../fleet/agent.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { oneLine, stripControls } from '../../system/text.ts';
import { type AgentsState, selectedAgent } from '../agents/slice.ts';
import { inside, textWidth } from '../geometry.ts';
import { type Passage, passageRows } from '../markdown/passages.ts';
import { pageOf } from '../shared/mode.ts';
import { memoise, panelOf } from '../shared/slice.ts';
import { dim, type Line, paragraph } from '../text/line.ts';
import type { PanelView } from '../text/panel.ts';

const BETWEEN_OPTIONS = '   ';

/** How far the operator has come with one dialog. Nothing of it has reached the agent. */
export interface Answering {
  /** As `nameOfDialog` gives it. */
  dialog: string | null;
  ticks?: number[];
  /** A reply that was not taken, kept for another try. */
  reply?: string;
  plan?: Passage[];
}

export interface AnsweringState extends AgentsState {
  answering?: Answering;
}

/** The dialog that a key could answer. */
export function dialogOf(agent: Agent | undefined): Dialog | null {
  return agent?.state === 'blocked' && !agent.unreachable ? (agent.dialog ?? null) : null;
}

/** Tells the selected agent's dialog from any other. */
export function nameOfDialog(state: AgentsState): string | null {
  const dialog = dialogOf(selectedAgent(state));
  return dialog && `${state.selected?.key} ${dialog.id}`;
}

export function answeringOf(state: AnsweringState): Answering {
  const dialog = nameOfDialog(state);
  return state.answering?.dialog === dialog ? state.answering : { dialog };
}

export function ticksOf(state: AnsweringState): number[] {
  const { options = [] } = dialogOf(selectedAgent(state)) ?? {};
  return answeringOf(state).ticks ?? options.flatMap(({ number, ticked }) => (ticked ? number : []));
}

/** The whole plan stands in for the part that the agent shows, but only while it is open for reading. */
function planOnShow(state: AnsweringState): Passage[] | undefined {
  return panelOf(state) === 'dialog' ? answeringOf(state).plan : undefined;
}

export function isCut(state: AnsweringState): boolean {
  return Boolean(dialogOf(selectedAgent(state))?.subjectCut) && !planOnShow(state);
}

/** Several to a row where they fit. One that outlasts this dialog says so, since its label may not. */
function optionRows(options: DialogOption[], ticks: number[], width: number): string[] {
  const rows: string[] = [];
  for (const { number, label, effect, takesText } of options) {
    const box = hasCheckboxes(options) && !takesText ? `[${ticks.includes(number) ? 'x' : ' '}] ` : '';
    const note = effect === 'always' ? ' (not just this once)' : '';
    const text = `${number}. ${takesText ? '✎ ' : box}${oneLine(label)}${note}`;
    const joined = `${rows.at(-1)}${BETWEEN_OPTIONS}${text}`;
    if (rows.length > 0 && widthOf(joined) <= width) rows[rows.length - 1] = joined;
    else rows.push(text);
  }
  return rows;
}

/** The selected agent's dialog with nothing left out, wrapped for the width of the deck. */
export const wholeDialog: (state: AnsweringState) => { title: string; lines: Line[] } | null = memoise(
  (state) => {
    const agent = selectedAgent(state);
    const dialog = dialogOf(agent);
    if (!agent || !dialog) return null;
    const { subject, step, options, optionsCut } = dialog;
    const width = textWidth(state.size);
    const question = oneLine(dialog.question);
    const plan = planOnShow(state)?.flatMap((passage) => passageRows(passage, width));
    const asks = `${agent.name} asks${step ? ` (${step.number} of ${step.of})` : ''}`;
    const isInTitle = !plan && subject !== '' && widthOf(`${asks}: ${question}`) <= width;
    return {
      title: isInTitle ? `${asks}: ${question}` : asks,
      lines: [
        ...(plan ? [...plan, []] : []),
        ...(isInTitle ? [] : paragraph(question, width)),
        ...(subject && !plan ? paragraph(stripControls(subject), width, { bold: true }) : []),
        ...optionRows(options, ticksOf(state), width).flatMap((row) => paragraph(row, width)),
        ...(optionsCut ? [[dim('Its pane has more options.')]] : []),
      ],
    };
  },
);

export function selectDialog(state: AnsweringState): (PanelView & { isWhole: boolean }) | null {
  const dialog = wholeDialog(state);
  if (!dialog || !state.layout?.dialog) return null;
  const focused = state.focus === 'dialog';
  const { height } = inside(state.layout.dialog);
  const { lines, below } = focused
    ? pageOf(state, 'dialog', dialog.lines)
    : { lines: dialog.lines.slice(0, height), below: dialog.lines.length - height };
  const isPlan = selectedAgent(state)?.dialog?.offersPlan;
  const cut = isCut(state) && (isPlan ? 'w shows the whole plan' : 'the agent shows only part · use t');
  const hidden = cut || (below > 0 && `↓ ${below} more${focused ? '' : ' · w shows all'}`);
  return {
    title: [{ text: dialog.title, tone: 'red', bold: true }],
    notes: [hidden && { text: hidden, tone: 'red' }],
    lines,
    focused,
    isWhole: !hidden,
  };
}

/** Names the dialog whose question, subject and options are all on screen, or have been scrolled through. */
export function dialogOnShow(state: AnsweringState): string | null {
  return selectDialog(state)?.isWhole ? nameOfDialog(state) : null;
}
