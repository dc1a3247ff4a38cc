import type { Dialog, DialogOption } from '../../agents/reading.ts';
import type { Agent } from '../../fleet/agent.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { oneLine, stripControls } from '../../system/text.ts';
import { type AgentsState, selectedAgent } from '../agents/slice.ts';
import { inside, textWidth } from '../geometry.ts';
import { memoise } from '../shared/slice.ts';
import { type Line, paragraph } from '../text/line.ts';

interface DialogView {
  title: string;
  lines: Line[];
  subjectCut: boolean;
}

const BETWEEN_OPTIONS = '   ';

/** The dialog that a key could answer. */
export function dialogOf(agent: Agent | undefined): Dialog | null {
  return agent?.state === 'blocked' && !agent.unreachable ? (agent.dialog ?? null) : null;
}

/** Several to a row where they fit. One that outlasts this dialog says so, since its label may not. */
function optionRows(options: DialogOption[], width: number): string[] {
  const rows: string[] = [];
  for (const { number, label, effect } of options) {
    const text = `${number}. ${oneLine(label)}${effect === 'always' ? ' (lasts)' : ''}`;
    const joined = `${rows.at(-1)}${BETWEEN_OPTIONS}${text}`;
    if (rows.length > 0 && widthOf(joined) <= width) rows[rows.length - 1] = joined;
    else rows.push(text);
  }
  return rows;
}

/** The selected agent's dialog with nothing left out, wrapped for the width of the deck. */
export const selectDialog: (state: AgentsState) => DialogView | null = memoise((state) => {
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
    subjectCut: dialog.subjectCut ?? false,
  };
});

/** Names the dialog whose question, subject and options are all on screen, if there is one. */
export function dialogOnShow(state: AgentsState): string | null {
  const dialog = selectDialog(state);
  const rect = state.layout?.dialog;
  if (!dialog || !rect || dialog.subjectCut || inside(rect).height < dialog.lines.length) return null;
  return `${state.selected?.key} ${selectedAgent(state)?.dialog?.id}`;
}
