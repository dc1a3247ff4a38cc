import type { Dialog, DialogOption } from '../../agents/reading.ts';
import type { Agent } from '../../fleet/agent.ts';
import { oneLine, stripControls } from '../../system/ansi/plain.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { findAgent } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';
import { wrapLine } from '../text/wrap.ts';
import { memoise } from './memo.ts';

interface DialogRow {
  part: 'question' | 'subject' | 'options';
  text: string;
}

export interface DialogView {
  title: string;
  rows: DialogRow[];
  subjectCut: boolean;
}

/** The border and a space, on each side. */
const MARGINS = 4;
const BETWEEN_OPTIONS = '   ';

export function isAtLimit({ blockedBy }: Agent): boolean {
  return blockedBy === 'usage-limit';
}

/** At a dialog or a menu, whether or not it can be parsed. */
export function waitsForAnswer(agent: Agent): boolean {
  return agent.state === 'blocked' && !isAtLimit(agent) && agent.blockedBy !== 'compacting';
}

/** The dialog that a key could answer. */
export function dialogOf(agent: Agent | undefined): Dialog | null {
  return agent?.state === 'blocked' && !agent.unreachable ? (agent.dialog ?? null) : null;
}

/** Several to a row where they fit. One that outlasts this dialog says so, since its label may not. */
function optionLines(options: DialogOption[], width: number): string[] {
  const lines: string[] = [];
  for (const { number, label, effect } of options) {
    const text = `${number}. ${oneLine(label)}${effect === 'always' ? ' (lasts)' : ''}`;
    const joined = `${lines.at(-1)}${BETWEEN_OPTIONS}${text}`;
    if (lines.length > 0 && widthOf(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(text);
  }
  return lines;
}

/** The selected agent's dialog with nothing left out, wrapped for the width of the deck. */
export const selectDialog: (state: DeckState) => DialogView | null = memoise((state) => {
  const agent = findAgent(state, state.selected);
  const dialog = dialogOf(agent);
  if (!agent || !dialog) return null;
  const width = state.size.width - MARGINS;
  const rowsOf = (part: DialogRow['part'], lines: string[]): DialogRow[] =>
    lines.flatMap((line) => wrapLine(line, width)).map((text) => ({ part, text }));
  const question = oneLine(dialog.question);
  const asks = `${agent.name} asks`;
  const isInTitle = dialog.subject !== '' && widthOf(`${asks}: ${question}`) <= width;
  return {
    title: isInTitle ? `${asks}: ${question}` : asks,
    rows: [
      ...rowsOf('question', isInTitle ? [] : [question]),
      ...rowsOf('subject', dialog.subject ? stripControls(dialog.subject).split('\n') : []),
      ...rowsOf('options', optionLines(dialog.options, width)),
    ],
    subjectCut: dialog.subjectCut ?? false,
  };
});
