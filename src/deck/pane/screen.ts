import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { Agent } from '../../fleet/agent.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { type AgentsState, selectedAgent } from '../agents/slice.ts';
import { clamp } from '../geometry.ts';
import { ROWS_PER_NOTCH } from '../shared/mode.ts';
import { type Deck, roomIn } from '../shared/slice.ts';
import { excerpt, type ScreenWindow } from './excerpt.ts';

interface ScreenView extends Pick<Agent, 'name' | 'pane' | 'unreachable'> {
  /** Follows the name in the title: its kind, and where it works. */
  about: string;
  frame: Frame | undefined;
  window: ScreenWindow;
}

/** Its repository and branch, or else its folder. Of a path wider than `room`, only the last part is kept. */
function placeOf({ cwd, repository, branch }: Agent, room: number): string {
  if (repository) return branch ? `${repository} (${branch})` : repository;
  if (cwd === '') return 'tracked';
  const home = homedir();
  const short = `${cwd}/`.startsWith(`${home}/`) ? `~${cwd.slice(home.length)}` : cwd;
  return widthOf(short) <= room ? short : `…/${basename(cwd)}`;
}

/** Null where the selected agent has gone. */
export function selectScreen(state: AgentsState): ScreenView | null {
  const agent = selectedAgent(state);
  if (!agent) return null;
  const { key, name, kind, pane, unreachable } = agent;
  const room = roomIn(state, 'screen');
  const about = ` · ${kind} · ${placeOf(agent, room.width - widthOf(` ${name} · ${kind} ·  `))}`;
  // At a dialog, a row that is cut could hide the `--force` at the end of a command.
  const wraps = state.focus === 'typing' || agent.state === 'blocked';
  return {
    name,
    pane,
    unreachable,
    about,
    frame: state.overview?.frames.get(key),
    window: { ...room, wraps },
  };
}

export function scrollScreen({ get, set }: Deck<AgentsState>, by: number): void {
  const screen = selectScreen(get());
  const most = screen?.frame ? excerpt(screen.frame, get().profiles.all, screen.window).above : 0;
  set({ screenScroll: clamp(get().screenScroll - by * ROWS_PER_NOTCH, 0, most) });
}
