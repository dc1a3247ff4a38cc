import type { Reading } from '../agents/reading.ts';
import type { Tick } from '../system/clock.ts';

/** How long an unclear screen gets to settle. */
export const REDRAW_MS = 300;

/** These come from tmux and the process table, whatever the screen shows. */
const OFF_SCREEN_RULES = ['copy-mode', 'editor-process'];
/** Codex hides its cursor while it draws a paste, and Gemini CLI can leave its scrollbar raised for a frame. */
const SLOW_RULES = ['cursor-elsewhere', 'scrollbar'];

/**
 * A capture can land inside a frame. When Claude's box grows, its new top edge comes first, and then reads as a
 * dialog above the old box. No such accident gives a dialog its options.
 */
export function mayBeHalfDrawn({ rule, dialog }: Reading): boolean {
  return !dialog && !OFF_SCREEN_RULES.includes(rule);
}

/** A sign that can last for as long as a paste takes to draw. A blank screen may also be an agent on its way out. */
export function mayBeDrawingPaste({ state, rule }: Reading, pastedAt: Tick | null): boolean {
  return pastedAt !== null && (state === 'starting' || SLOW_RULES.includes(rule));
}
