import { widthOf } from '../../system/ansi/width.ts';
import { inside, type Point, type Size } from '../geometry.ts';
import { agentPanelWidth, arrange, type Layout, MAX_COMPOSER_ROWS, type Region } from '../layout.ts';
import { agentsOf } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';
import { agentListWidth } from './agent-columns.ts';
import { agentRowsWanted } from './agents.ts';
import { alarmRowsWanted } from './alarms.ts';
import { COMPOSER_INSET, composerExtent } from './composer.ts';
import { confirmRows } from './confirm.ts';
import { selectDialog } from './dialog.ts';
import { memoise } from './memo.ts';
import { selectNotice } from './notices.ts';
import { PROMPT_INSET, promptTail } from './prompt.ts';
import { currentReceipts, receiptRowsWanted } from './receipts.ts';

export const selectLayout: (state: DeckState) => Layout | null = memoise((state) => {
  const agentsWidth = agentListWidth(agentsOf(state));
  const list = inside({ ...state.size, width: agentPanelWidth(state.size.width, agentsWidth) });
  return arrange(state.size, {
    focus: state.focus,
    conversation: state.conversation !== null,
    agentCount: agentsOf(state).length,
    agentsWidth,
    agentRows: agentRowsWanted(state, list.width),
    receiptRows: receiptRowsWanted(state.overview?.receipts ?? [], inside(state.size)),
    composerRows: composerExtent(state, MAX_COMPOSER_ROWS).rows,
    currentReceiptRows: receiptRowsWanted(currentReceipts(state), inside(state.size)),
    dialogRows: selectDialog(state)?.rows.length ?? 0,
    confirmRows: confirmRows(state).length,
    alarmRows: alarmRowsWanted(state),
    noticeRows: selectNotice(state).length,
  });
});

/** The size inside a region's border. One that is not on show is about to fill the deck. */
export function roomIn(state: DeckState, region: Region): Size {
  return inside(selectLayout(state)?.[region] ?? state.size);
}

/** Where the terminal's own cursor belongs, which is also where an input method opens its window. */
export function selectCursor(state: DeckState): Point | null {
  const prompt = selectLayout(state)?.prompt;
  if (prompt) return { x: prompt.x + PROMPT_INSET + widthOf(promptTail(state)), y: prompt.y + 1 };
  const rect = state.focus === 'composer' && selectLayout(state)?.composer;
  if (!rect) return null;
  const { cursor } = composerExtent(state, inside(rect).height);
  return { x: rect.x + COMPOSER_INSET + cursor.x, y: rect.y + 1 + cursor.y };
}
