import { widthOf } from '../../screen/width.ts';
import { inside, type Point } from '../geometry.ts';
import { arrange, type Layout, MAX_COMPOSER_ROWS } from '../layout.ts';
import { agentsOf } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';
import { agentListWidth } from './agents.ts';
import { alarmRowsWanted } from './alarms.ts';
import { COMPOSER_INSET, composerExtent } from './composer.ts';
import { confirmRows } from './confirm.ts';
import { memoise } from './memo.ts';
import { selectNotice } from './messages.ts';
import { PROMPT_INSET, promptTail } from './prompt.ts';
import { receiptRowsWanted } from './receipts.ts';

export const selectLayout: (state: DeckState) => Layout | null = memoise((state) =>
  arrange(state.size, {
    focus: state.focus,
    conversation: state.conversation !== null,
    agentCount: agentsOf(state).length,
    agentsWidth: agentListWidth(agentsOf(state)),
    receiptRows: receiptRowsWanted(state.overview?.receipts ?? [], inside(state.size)),
    composerRows: composerExtent(state, MAX_COMPOSER_ROWS).rows,
    confirmRows: confirmRows(state).length,
    alarmRows: alarmRowsWanted(state),
    noticeRows: selectNotice(state).length,
  }),
);

/** Where the terminal's own cursor belongs, which is also where an input method opens its window. */
export function selectCursor(state: DeckState): Point | null {
  const prompt = selectLayout(state)?.prompt;
  if (prompt) return { x: prompt.x + PROMPT_INSET + widthOf(promptTail(state)), y: prompt.y + 1 };
  const rect = state.focus === 'composer' && selectLayout(state)?.composer;
  if (!rect) return null;
  const { cursor } = composerExtent(state, inside(rect).height);
  return { x: rect.x + COMPOSER_INSET + cursor.x, y: rect.y + 1 + cursor.y };
}
