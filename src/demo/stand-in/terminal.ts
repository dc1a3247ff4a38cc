import type { Kind } from './behaviours.ts';
import type { Model } from './model.ts';
import { drawClaude } from './screens/claude.ts';
import { drawCodex } from './screens/codex.ts';
import { drawCursor } from './screens/cursor.ts';
import { drawGrok } from './screens/grok.ts';
import type { DrawScreen } from './screens/paint.ts';

const SCREENS: Record<Kind, DrawScreen> = {
  claude: drawClaude,
  codex: drawCodex,
  cursor: drawCursor,
  grok: drawGrok,
};

/** Bracketed paste on, and line wrap off so that a long row cannot push the others down. */
const MODES_ON = '\x1b[?2004h\x1b[?7l';
const MODES_OFF = '\x1b[?2004l\x1b[?7h\x1b[?25h';

const moveTo = (x: number, y: number): string => `\x1b[${y + 1};${x + 1}H`;

export interface Terminal {
  /** Writes the rows that changed, in one write. */
  draw(model: Model): void;
  /** Forgets what is on screen, as after a resize. */
  invalidate(): void;
  close(): void;
}

export function openTerminal(kind: Kind): Terminal {
  const { stdin, stdout } = process;
  // Cursor has no alternate screen, so its box stays above the shell after it exits.
  const isInline = kind === 'cursor';
  let shown: string[] = [];
  let shownCursor = '';
  stdin.setRawMode(true).setEncoding('utf8');
  stdout.write(MODES_ON + (isInline ? '' : '\x1b[?1049h'));

  return {
    draw(model) {
      const size = { width: stdout.columns, height: stdout.rows };
      const picture = SCREENS[kind](model, size);
      const rows = Array.from({ length: size.height }, (_, y) => picture.rows[y] ?? '');
      const { x, y, visible } = picture.cursor ?? { x: 0, y: picture.rows.length, visible: false };
      const cursor = `${moveTo(x, y)}\x1b[?25${visible ? 'h' : 'l'}`;
      const changes = rows.map((row, at) => (row === shown[at] ? '' : `${moveTo(0, at)}\x1b[2K${row}\x1b[m`));
      if (changes.some(Boolean) || cursor !== shownCursor) stdout.write(changes.join('') + cursor);
      shown = rows;
      shownCursor = cursor;
    },
    invalidate() {
      shown = [];
    },
    close() {
      stdout.write(MODES_OFF + (isInline ? '\r\n' : '\x1b[?1049l'));
      stdin.setRawMode(false);
    },
  };
}
