import { foregroundOf } from '../processes/foreground.ts';
import { processTable } from '../processes/processes.ts';
import type { Frame } from '../screen/frame.ts';
import { capturePanes } from '../tmux/panes.ts';
import type { Tmux } from '../tmux/tmux.ts';
import { argvOf } from './agent-process.ts';

/** The frame of any pane, with an agent in it or not. Undefined once the pane has closed. */
export async function captureFrame(tmux: Tmux, id: string): Promise<Frame | undefined> {
  const capture = (await capturePanes(tmux, [id])).get(id);
  if (!capture) return undefined;
  const { ansi, pane } = capture;
  const table = processTable();
  return { ansi, pane: pane.facts, argv: argvOf(table, foregroundOf(table, pane.pid)) };
}
