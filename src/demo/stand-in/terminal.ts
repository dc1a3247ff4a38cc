import type { StandInAgent } from './agent.ts';
import { decodeKeys, type Keystroke } from './keys.ts';
import { drawClaude } from './screens/claude.ts';
import { drawCodex } from './screens/codex.ts';
import { drawCursor } from './screens/cursor.ts';
import { drawGrok } from './screens/grok.ts';

const SCREENS = { claude: drawClaude, codex: drawCodex, cursor: drawCursor, grok: drawGrok };

/** Bracketed paste on, and line wrap off so that a long row cannot push the others down. */
const MODES_ON = '\x1b[?2004h\x1b[?7l';
const MODES_OFF = '\x1b[?2004l\x1b[?7h\x1b[?25h';

const moveTo = (x: number, y: number): string => `\x1b[${y + 1};${x + 1}H`;

/**
 * Takes over this process's terminal for the agent. Returns `redraw`, which must follow any change to the agent that
 * no key made. `afterDraw` may start more timers: at rest a stand-in holds none.
 */
export function openTerminal(
  agent: StandInAgent,
  onKey: (keystroke: Keystroke) => void,
  afterDraw?: () => void,
): () => void {
  const { stdin, stdout } = process;
  // Cursor has no alternate screen, so its box stays above the shell after it exits.
  const isInline = agent.kind === 'cursor';
  let shown: string[] = [];
  let shownCursor = '';
  let unfinishedKey = '';
  let nextLine: NodeJS.Timeout | undefined;

  /** Writes the rows that changed, in one write. */
  function draw(): void {
    const picture = SCREENS[agent.kind](agent, { width: stdout.columns, height: stdout.rows });
    const rows = Array.from({ length: stdout.rows }, (_, y) => picture.rows[y] ?? '');
    const { x, y, visible } = picture.cursor ?? { x: 0, y: picture.rows.length, visible: false };
    const cursor = `${moveTo(x, y)}\x1b[?25${visible ? 'h' : 'l'}`;
    const changes = rows.map((row, at) => (row === shown[at] ? '' : `${moveTo(0, at)}\x1b[2K${row}\x1b[m`));
    if (changes.some(Boolean) || cursor !== shownCursor) stdout.write(changes.join('') + cursor);
    shown = rows;
    shownCursor = cursor;
  }

  function redraw(): void {
    draw();
    if (agent.exited) {
      stdout.write(MODES_OFF + (isInline ? '\r\n' : '\x1b[?1049l'));
      stdin.setRawMode(false);
      process.exit(0);
    }
    if (agent.isStreaming && !nextLine) nextLine = setTimeout(streamLine, agent.lineMs);
    afterDraw?.();
  }

  function streamLine(): void {
    nextLine = undefined;
    if (agent.isStreaming) agent.streamLine();
    redraw();
  }

  stdin.setRawMode(true).setEncoding('utf8');
  stdout.write(MODES_ON + (isInline ? '' : '\x1b[?1049h'));
  stdin.on('data', (text: string) => {
    const { keystrokes, rest } = decodeKeys(unfinishedKey + text);
    unfinishedKey = rest;
    for (const keystroke of keystrokes) onKey(keystroke);
    if (keystrokes.length > 0) redraw();
  });
  stdin.on('end', () => process.exit(0));
  stdout.on('resize', () => {
    shown = [];
    redraw();
  });
  return redraw;
}
