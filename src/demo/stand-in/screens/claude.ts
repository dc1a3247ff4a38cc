import type { Entry, StandInAgent } from '../agent.ts';
import {
  banner,
  bg,
  conversation,
  draftRows,
  fg,
  fill,
  hang,
  inverse,
  italic,
  type Picture,
  pad,
  placeholder,
  repeat,
  type Size,
  spinner,
  spread,
  wrap,
} from './paint.ts';

const PROMPT = '❯\u00a0';
const QUEUED_ROWS = 4;
const grey = (text: string): string => fg(248, text);

export function drawClaude(agent: StandInAgent, { width, height }: Size): Picture {
  const draft = draftRows(agent, { width: width - 4, height: Math.floor(height / 2) - 3 });
  const hasBox = agent.dialog === null || agent.box.length > 0;
  const bottom = [
    ...status(agent, width),
    ...(agent.dialog?.draw(agent, width) ?? []),
    ...(hasBox ? [...box(agent, draft.rows, width), ...limitWait(agent), footer(agent, width)] : []),
  ];
  const top = conversation(agent, {
    top: ['', ...hang('  ', banner(agent, 'Claude Code', width - 4))],
    height: height - bottom.length,
    draw: (entry) => [...message(entry, width), ''],
  });
  const cursor = hasBox
    ? { x: 2 + draft.end, y: height - 3 - limitWait(agent).length, visible: false }
    : null;
  return { rows: fill(top, bottom, height), cursor };
}

function message({ by, text }: Entry, width: number): string[] {
  if (by === 'interrupt') return [grey('  ⎿  Interrupted · What should Claude do instead?')];
  if (by === 'duration') return [grey(`✻ ${text}`)];
  if (by === 'limit') return hang('  ⎿  ', wrap(text, width - 6)).map((row) => fg(211, row));
  const rows = wrap(text, width - 3);
  if (by === 'error' || by === 'notice')
    return hang('∷ ', rows.map(italic)).map((row) => fg(by === 'error' ? 211 : 248, row));
  if (by === 'agent') return hang(`${fg(231, '●')} `, rows);
  const bright = rows.map((row) => fg(231, row));
  return hang('❯ ', bright).map((row) => bg(236, pad(row, width)));
}

function status(agent: StandInAgent, width: number): string[] {
  if (agent.view !== 'live') {
    return [repeat(' ', width / 2 - 14) + bg(236, fg(231, ' Jump to bottom (ctrl+end) ↓ ')), ''];
  }
  const rows = agent.queue.flatMap((text) => queued(text, width));
  if (agent.dialog !== null) return [...rows, ''];
  if (rows.length > 0) rows.push(grey('  ⎿  Queued · ctrl+x ctrl+s to send now'));
  if (agent.turn) rows.unshift(fg(174, `${spinner(agent, '✻✽✶✢')} Working…`), ...(rows.length ? [''] : []));
  return [...rows, agent.isMentioning ? grey('    + notes.txt') : ''];
}

function queued(text: string, width: number): string[] {
  const rows = wrap(text, width - 3);
  const more = rows.length - QUEUED_ROWS;
  const shown = more > 0 ? [...rows.slice(0, QUEUED_ROWS), `… +${more} lines`] : rows;
  return hang('❯ ', shown).map((row) => bg(236, grey(pad(row, width))));
}

function box(agent: StandInAgent, rows: string[], width: number): string[] {
  const inShellMode = agent.box[0]?.text.startsWith('!') && rows[0]?.startsWith('!');
  const rule = fg(inShellMode ? 211 : 244, repeat('─', width));
  if (agent.box.length === 0) {
    const hint = agent.queue.length > 0 ? placeholder('Press up to edit queued messages') : inverse(' ');
    return [rule, PROMPT + hint, rule];
  }
  const typed = rows.with(-1, rows.at(-1) + inverse(' '));
  if (!inShellMode) return [rule, ...hang(PROMPT, typed), rule];
  return [rule, ...hang(fg(211, '!\u00a0'), typed.with(0, typed[0]?.slice(1) ?? '')), rule];
}

function limitWait({ waitsUntil: time }: StandInAgent): string[] {
  if (time === null) return [];
  return [
    `  ⚠ Usage limit reached · limit resets ${time}`,
    `    Continuing automatically at ${time} · esc to cancel`,
  ];
}

function footer(agent: StandInAgent, width: number): string {
  const hint = agent.turn ? ' · esc to interrupt' : ' · ? for shortcuts';
  const shells = agent.shells > 0 ? ` · ${agent.shells} shell` : '';
  return grey(
    spread(`  ⏸ manual mode on${shells}${agent.box.length > 0 ? '' : hint}`, agent.label, width - 2),
  );
}
