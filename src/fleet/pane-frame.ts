import type { Frame } from '../system/ansi/frame.ts';
import { foregroundOf } from '../system/processes/foreground.ts';
import { processTable } from '../system/processes/processes.ts';
import { capturePanes } from '../system/tmux/panes.ts';
import type { Tmux } from '../system/tmux/tmux.ts';
import { argvOf } from './agent-process.ts';

/** The frame of any pane, with an agent in it or not. Undefined once the pane has closed. */
export async function captureFrame(tmux: Tmux, id: string): Promise<Frame | undefined> {
  const capture = (await capturePanes(tmux, [id])).get(id);
  if (!capture) return undefined;
  const { ansi, pane } = capture;
  const table = processTable();
  return { ansi, pane: pane.facts, argv: argvOf(table, foregroundOf(table, pane.pid)) };
}
