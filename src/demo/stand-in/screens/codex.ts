import type { Dialog, Entry, StandInAgent } from '../agent.ts';
import {
  banner,
  bg,
  bold,
  conversation,
  dim,
  draftRows,
  fg,
  fill,
  hang,
  inverse,
  italic,
  type Picture,
  pad,
  repeat,
  type Size,
  wrap,
} from './paint.ts';

const OPTIONS: Dialog['options'] = [
  { label: 'Yes, proceed (y)', effect: 'allow' },
  { label: "Yes, and don't ask again (p)", effect: 'always' },
  { label: 'No (esc)', effect: 'deny' },
];

export function drawCodex(agent: StandInAgent, { width, height }: Size): Picture {
  const draft = draftRows(agent, { width: width - 3, height: height - 10 });
  const rule = fg(244, repeat('─', width));
  const rows = draft.rows.map((row, at) =>
    at === 0 && draft.overflows ? pad(row, width - 3) + dim('↑') : row,
  );
  const typed = agent.box.length > 0 ? rows : [dim('Ask Codex to do anything')];
  const input = [...status(agent, width), rule, ...hang(`${bold('›')} `, typed), rule, ...footer(agent)];
  const bottom = agent.dialog?.draw(agent, width) ?? input;
  const top = conversation(agent, {
    top: ['', ...hang('  ', banner(agent, 'Codex', width - 4))],
    height: height - bottom.length,
    draw: (entry) => [...message(entry, width), ''],
  });
  const cursor = agent.dialog === null ? { x: 2 + draft.end, y: height - 4, visible: true } : null;
  return { rows: fill(top, bottom, height), cursor };
}

function message({ by, text }: Entry, width: number): string[] {
  const rows = wrap(text, width - 3);
  if (by === 'interrupt')
    return [fg(245, '■ Conversation interrupted - use /feedback if something went wrong')];
  if (by === 'error') return wrap(`■ ${text}`, width - 1).map((row) => fg(1, row));
  if (by === 'agent') return hang(dim('• '), rows);
  return ['', ...hang(bold(dim('› ')), rows), ''].map((row) => bg(238, fg(255, pad(row, width))));
}

function status(agent: StandInAgent, width: number): string[] {
  if (agent.view !== 'live') return [repeat(' ', width / 2 - 12) + fg(75, ' ↓ Back to bottom · esc')];
  if (agent.isMentioning) {
    const keys = `  ${bold('enter/tab')}${dim(' insert · ')}${bold('esc')}${dim(' close')}`;
    return [`  ${bold('Mentions')}`, '', bold(inverse(pad('› notes.txt', width))), '', keys];
  }
  if (agent.queue.length === 0) return [''];
  return [
    `${dim('• ')}Queued follow-up inputs`,
    ...agent.queue.flatMap((text) => queued(text, width)),
    `    ${bold('shift+←')}${dim(' edit last queued message')}`,
    '',
  ];
}

function queued(text: string, width: number): string[] {
  const rows = wrap(text, width - 5);
  const shown = rows.length > 3 ? [...rows.slice(0, 3), '…'] : rows;
  return hang('  ↳ ', shown.map(italic)).map(dim);
}

function footer(agent: StandInAgent): string[] {
  const interrupt = `${bold('esc')} to interrupt`;
  const agents = `${bold('←')} for agents`;
  const whenEmpty = `${agents} · ${agent.turn ? interrupt : `${bold('?')} for shortcuts`}`;
  const whenTyped = agent.turn ? `${bold('tab')} to queue message · ${interrupt}` : '';
  return [
    `  ${fg(223, `${agent.label} default`)} · ${fg(151, '~/project')}`,
    `  ${agent.box.length > 0 ? whenTyped : whenEmpty}`,
  ];
}

export function codexDialog(command: string): Dialog {
  return { command, options: OPTIONS, draw: ({ selected }, width) => dialog(command, selected, width) };
}

function dialog(command: string, selected: number, width: number): string[] {
  const indented = (text: string): string[] => hang('  ', wrap(text, width - 3));
  return [
    ...indented(bold('Would you like to run the following command?')),
    '',
    ...indented(`$ ${command}`),
    '',
    ...OPTIONS.map(({ label }, index) =>
      index === selected ? bold(inverse(pad(`› ${index + 1}. ${label}`, width))) : `  ${index + 1}. ${label}`,
    ),
    '',
    ...indented(dim('Press enter to confirm or esc to cancel')),
  ];
}
