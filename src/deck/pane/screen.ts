import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { Agent } from '../../fleet/agent.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { type AgentsState, selectedAgent } from '../agents/slice.ts';
import { clamp, inside } from '../geometry.ts';
import { ROWS_PER_NOTCH } from '../shared/mode.ts';
import { type Deck, roomIn } from '../shared/slice.ts';
import { dim, type Line, prose } from '../text/line.ts';
import type { PanelView } from '../text/panel.ts';
import { excerpt, type ScreenWindow } from './excerpt.ts';

/** With no frame to show, its lines say why. */
interface ScreenView extends PanelView {
  frame?: Frame;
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

export function selectScreen(state: AgentsState): ScreenView {
  const { selected, focus, screenScroll, overview } = state;
  const room = roomIn(state, 'screen');
  const say = (text: string): Line[] => prose(text, Math.max(inside(room).width, 1));
  const agent = selectedAgent(state);
  const name = (agent ?? selected)?.name ?? '';
  if (!agent) return { title: name, lines: say(`${name} has gone. Select another agent.`), window: room };

  const { key, kind, pane, unreachable } = agent;
  const about = ` · ${kind} · ${placeOf(agent, room.width - widthOf(` ${name} · ${kind} ·  `))}`;
  const frame = overview?.frames.get(key);
  return {
    title: [{ text: name, bold: true }, dim(about)],
    notes: [screenScroll > 0 ? `↓ ${screenScroll} more` : pane],
    focused: focus === 'typing',
    lines: frame ? [] : say(unreachable ?? `${name} has no screen to show.`),
    frame,
    // At a dialog, a row that is cut could hide the `--force` at the end of a command.
    window: { ...room, wraps: focus === 'typing' || agent.state === 'blocked' },
  };
}

export function scrollScreen({ get, set }: Deck<AgentsState>, by: number): void {
  const { frame, window } = selectScreen(get());
  const most = frame ? excerpt(frame, get().profiles.all, window).above : 0;
  set({ screenScroll: clamp(get().screenScroll - by * ROWS_PER_NOTCH, 0, most) });
}
