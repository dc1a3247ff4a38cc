import type { Dialog, DialogOption } from '../../agents/reading.ts';
import type { Agent } from '../../fleet/agent.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { oneLine, stripControls } from '../../system/text.ts';
import { type AgentsState, selectedAgent } from '../agents/slice.ts';
import { inside, textWidth } from '../geometry.ts';
import { memoise } from '../shared/slice.ts';
import { type Line, paragraph } from '../text/line.ts';
import type { PanelView } from '../text/panel.ts';

const BETWEEN_OPTIONS = '   ';

/** The dialog that a key could answer. */
export function dialogOf(agent: Agent | undefined): Dialog | null {
  return agent?.state === 'blocked' && !agent.unreachable ? (agent.dialog ?? null) : null;
}

/** Several to a row where they fit. One that outlasts this dialog says so, since its label may not. */
function optionRows(options: DialogOption[], width: number): string[] {
  const rows: string[] = [];
  for (const { number, label, effect } of options) {
    const text = `${number}. ${oneLine(label)}${effect === 'always' ? ' (not just this once)' : ''}`;
    const joined = `${rows.at(-1)}${BETWEEN_OPTIONS}${text}`;
    if (rows.length > 0 && widthOf(joined) <= width) rows[rows.length - 1] = joined;
    else rows.push(text);
  }
  return rows;
}

/** The selected agent's dialog with nothing left out, wrapped for the width of the deck. */
export const wholeDialog: (state: AgentsState) => { title: string; lines: Line[] } | null = memoise(
  (state) => {
    const agent = selectedAgent(state);
    const dialog = dialogOf(agent);
    if (!agent || !dialog) return null;
    const width = textWidth(state.size);
    const question = oneLine(dialog.question);
    const asks = `${agent.name} asks`;
    const isInTitle = dialog.subject !== '' && widthOf(`${asks}: ${question}`) <= width;
    return {
      title: isInTitle ? `${asks}: ${question}` : asks,
      lines: [
        ...(isInTitle ? [] : paragraph(question, width)),
        ...(dialog.subject ? paragraph(stripControls(dialog.subject), width, { bold: true }) : []),
        ...optionRows(dialog.options, width).flatMap((row) => paragraph(row, width)),
      ],
    };
  },
);

export function selectDialog(state: AgentsState): (PanelView & { isWhole: boolean }) | null {
  const dialog = wholeDialog(state);
  if (!dialog || !state.layout?.dialog) return null;
  const { height } = inside(state.layout.dialog);
  const cutByAgent = selectedAgent(state)?.dialog?.subjectCut ? 'the agent shows only part' : '';
  const hidden = dialog.lines.length > height ? `↓ ${dialog.lines.length - height} more` : cutByAgent;
  return {
    title: [{ text: dialog.title, tone: 'red', bold: true }],
    notes: [hidden && { text: `${hidden} · use t`, tone: 'red' }],
    lines: dialog.lines.slice(0, height),
    isWhole: !hidden,
  };
}

/** Names the dialog whose question, subject and options are all on screen, if there is one. */
export function dialogOnShow(state: AgentsState): string | null {
  return selectDialog(state)?.isWhole ? `${state.selected?.key} ${selectedAgent(state)?.dialog?.id}` : null;
}
