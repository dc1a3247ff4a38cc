import type { Entry, StandInAgent } from '../agent.ts';
import {
  banner,
  bg,
  bold,
  conversation,
  dim,
  draftRows,
  fg,
  hang,
  inverse,
  type Picture,
  pad,
  placeholder,
  repeat,
  type Size,
  spinner,
  spread,
  wrap,
} from './paint.ts';

const BOX_ROWS = 6;

/** Cursor draws inline: its box follows the conversation down the screen, and an echo has no mark. */
export function drawCursor(agent: StandInAgent, { width, height }: Size): Picture {
  const input = [
    ...followUps(agent, width),
    ...working(agent),
    ...box(agent, width),
    ...footer(agent, width),
  ];
  const bottom = agent.dialog?.draw(agent, width) ?? input;
  // It has no scrolled view of its own: a reader scrolls it with tmux.
  const top = conversation(
    { transcript: agent.transcript, view: 'live' },
    {
      top: ['', ...hang('  ', banner(agent, 'Cursor Agent', width - 4)), ''],
      height: height - bottom.length - 1,
      draw: (entry) => message(entry, width),
    },
  );
  return { rows: [...top, ...bottom].slice(-height), cursor: null };
}

/** No capture shows how Cursor ends a turn that went wrong, so an interrupt leaves no mark. */
function message({ by, text }: Entry, width: number): string[] {
  if (by === 'interrupt') return [];
  const rows =
    by === 'error' ? wrap(`Error: ${text}`, width - 6).map((row) => fg(1, row)) : wrap(text, width - 6);
  return [...hang('  ', rows), '', ''];
}

export function framed(title: string, rows: string[], width: number): string[] {
  return [
    ` ┌${title}${repeat('─', width - 4 - title.length)}┐`,
    ...rows.map((row) => ` │ ${pad(row, width - 6)} │`),
    ` └${repeat('─', width - 4)}┘`,
  ];
}

function followUps({ queue, keepsText }: StandInAgent, width: number): string[] {
  if (queue.length === 0 || keepsText) return [];
  const rows = queue.flatMap((text) => hang('○ ', wrap(text, width - 8).slice(0, 3)));
  return [
    ...framed(
      '─ follow-ups ',
      [...rows, ...wrap(dim('enter steer · ↑ select/edit · esc cancel'), width - 6).slice(0, 1)],
      width,
    ),
    '',
  ];
}

function working(agent: StandInAgent): string[] {
  return agent.turn ? [` ${fg(6, `⠠${spinner(agent, '⠛⠞⠤⠣')}`)} ${bold('Working')}`, ''] : [];
}

function box(agent: StandInAgent, width: number): string[] {
  const { rows } = draftRows(agent, { width: width - 8, height: BOX_ROWS });
  const hint = placeholder(agent.transcript.length > 0 ? 'Add a follow-up' : 'Plan, search, build anything');
  const inside =
    agent.box.length > 0
      ? hang(' → ', rows.with(-1, rows.at(-1) + inverse(' ')))
      : [spread(` ${dim('→ ')}${hint}`, agent.turn ? dim('ctrl+c to stop') : '', width - 3)];
  return [
    ` ${fg(233, repeat('▄', width - 2))}`,
    ...inside.map((row) => ` ${bg(233, pad(row, width - 2))}`),
    ` ${fg(233, repeat('▀', width - 2))}`,
  ];
}

function footer(agent: StandInAgent, width: number): string[] {
  if (agent.isMentioning) return ['   → notes.txt', '     README.md'];
  return [spread(`  ${dim(agent.label)}`, fg(5, 'Run Everything'), width - 2), `  ${dim('~/project')}`];
}
