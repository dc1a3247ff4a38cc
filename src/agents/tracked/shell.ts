import { isBlank, type Row, rightEdgeOf, styleAt } from '../../system/ansi/rows.ts';
import { takeCells, widthOf } from '../../system/ansi/width.ts';
import type { Reading } from '../reading.ts';
import type { Box } from '../screen/box.ts';
import type { Page } from '../screen/page.ts';
import type { Verdict } from '../screen/rules.ts';

export const SHELL_RULE = 'shell-has-keys';

/** A row that starts at the margin, and has a prompt's last sign. "42% left" is a footer. */
const PROMPT = /^(?:(?:\S.*)?(?:[$#❯➜›λ»]|(?<!\d)%)|\S*[>%])(?: |$)|^ [➜❯] (?!\d+\. )/;
/** With a command typed after it, this would pass for an indented footer. */
const INDENTED_PROMPT = /^ +[$#%>❯➜›→λ»] /;
/** What ssh or a shell prints as a program ends, wherever the cursor stands. */
const END_NOTICE =
  /(Killed|Terminated|Aborted|Hangup|Segmentation fault|[Cc]onnection to \S+ closed|client_loop: )|^\S+: (killed|terminated)|^\[\d+\]\+? +(Stopped|\+ )/;

/**
 * An agent behind ssh has died and left its box on the screen, and no process here tells that a shell now has the keys.
 * Any sign of that gives `unknown`, since a message typed into a shell is run.
 */
export function shellVerdict(page: Page, box: Box | null, { state, rule }: Reading): Verdict | undefined {
  const { rows, pane } = page;
  const below = box ? rows.slice(box.end).filter((row) => !isBlank(row)) : [];
  // The row that gives the shell away, or true where the cursor does.
  const sign =
    below.find(({ text }) => PROMPT.test(text) || (/^\S/.test(text) && END_NOTICE.test(text))) ??
    (box && ['idle', 'busy', 'draft'].includes(state)
      ? !hasCursor(page, box, below) || mayBePrompt(page, box, below)
      : rule !== 'external-editor' && signAtCursor(page, box));
  if (sign === false) return undefined;
  const row = sign === true ? rows[pane.cursor_y ?? -1] : sign;
  return { state: 'unknown', rule: SHELL_RULE, signs: row && !isBlank(row) ? [row.text.trim()] : [] };
}

function hasCursor({ rows, pane }: Page, box: Box, below: Row[]): boolean {
  const { cursor_x: x, cursor_y: y, cursor_flag: isVisible } = pane;
  if (x === null || y === null) return true;
  const isInText = y >= box.first && y < box.first + box.lines.length;
  if (isInText) return x >= Math.min(widthOf(box.prompt.trimEnd()), y > box.first ? 1 : Infinity);
  // In a box with no edges, blank lines at the end of a draft look like the gap below it.
  if (!box.shape.bottom && y >= box.end && rows.slice(box.end, y + 1).every(isBlank) && x > 0)
    return below.length > 0 && !isBlank(box.lines[0]);
  // An agent that draws its own cursor parks the terminal's, hidden, under its indented footer or at its end.
  const isAtEnd = x === rightEdgeOf(rows[y]?.text) && rows.slice(y + 1).every(isBlank);
  const isParked = !isVisible && y >= box.end && isAtEnd && !INDENTED_PROMPT.test(rows[y]?.text ?? '');
  return isParked && below.every(({ text }) => text.startsWith(' ') && !END_NOTICE.test(text));
}

/** A box with no edges is only a row that starts with `>` or `❯`, as many a shell's prompt does. */
function mayBePrompt({ rows, pane }: Page, { shape, top }: Box, below: Row[]): boolean {
  if (shape.bottom || shape.drawsCursor || drawsOwnCursor({ rows, pane })) return false;
  // A killed agent's own row stands just above the prompt that was printed over its box.
  if (shape.prompt.test(rows[top - 1]?.text ?? '')) return true;
  // oh-my-pi has no footer, but its own status row stands just above.
  if (shape.above.at(-1) && !isBlank(rows[top - 1])) return false;
  // The screen's last row alone may be the status line of an inner tmux.
  return !below.some((row) => shape.below !== undefined || pane.alternate_on !== 1 || row !== rows.at(-1));
}

/** Gemini hides the terminal's cursor and reverses the one cell where it stands, as no shell does. */
function drawsOwnCursor({ rows, pane }: Page): boolean {
  const { cursor_x: x, cursor_y: y, cursor_flag: isVisible } = pane;
  const row = rows[y ?? -1];
  if (isVisible !== 0 || x === null || !row) return false;
  const reversed = row.spans.filter(({ style }) => style.inverse).map(({ text }) => text);
  return [...reversed.join('')].length === 1 && styleAt(row, takeCells(row.text, x).length).inverse;
}

/** A dialog can be left on the screen too, and the key that answers it would go to the shell. */
function signAtCursor({ rows, pane }: Page, box: Box | null): Row | boolean {
  const { cursor_x: x, cursor_y: y, cursor_flag: isVisible } = pane;
  const last = rows.findLastIndex((row) => !isBlank(row));
  if (last < 0) return false;
  if (x === null || y === null) return PROMPT.test(rows[last]?.text ?? '') && (rows[last] ?? true);
  if (END_NOTICE.test(rows[y - 1]?.text ?? '')) return true;
  if (box && y >= box.top && y < box.end) return false;
  // Codex leaves it hidden past the end of the row that it has just highlighted, which starts with `›`.
  if (isVisible === 0 && x >= (pane.width ?? Infinity) && y < last) return false;
  const text = rows[y]?.text ?? '';
  const typed = takeCells(text.padEnd(x), x);
  if (PROMPT.test(typed) && (y >= last || typed.endsWith(' '))) return true;
  return isVisible === 1 && y >= last && !/^ *[│┃]/.test(text);
}
