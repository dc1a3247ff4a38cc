import { oneLine } from '../../../system/text.ts';
import type { Entry, StandInAgent } from '../agent.ts';
import {
  banner,
  bg,
  bold,
  conversation,
  draftRows,
  fg,
  fill,
  hang,
  type Picture,
  pad,
  repeat,
  type Size,
  spinner,
  spread,
  wrap,
} from './paint.ts';

const ECHO_ROWS = 3;
/** At this height and below, it drops the blank rows around its header and its keys. */
const COMPACT_HEIGHT = 20;
const grey = (text: string): string => fg(242, text);
const edge = (text: string): string => fg(239, text);

export function drawGrok(agent: StandInAgent, { width, height }: Size): Picture {
  const inner = width - 4;
  const draft = draftRows(agent, { width: inner - 6, height: Math.floor(height / 3) });
  const input = agent.dialog?.draw(agent, inner) ?? [
    ...status(agent, inner),
    ...box(agent, draft.rows, inner),
  ];
  const margin = height > COMPACT_HEIGHT ? [''] : [];
  const place = `${fg(240, 'main')} ${fg(251, '~/project')}`;
  const header = [...margin, spread(place, grey('[Dashboard]'), inner), ...margin];
  const footer = [...margin, keys(agent, inner), ...margin];
  const bottom = [...input, ...footer];
  const middle = conversation(agent, {
    top: hang('   ', banner(agent, 'Grok', inner - 6)),
    height: height - header.length - bottom.length,
    draw: (entry) => [...message(entry, inner), ''],
  });
  const rows = hang('  ', fill([...header, ...middle], bottom, height));
  const boxEnd = height - footer.length - 1;
  if (agent.view === 'filter') return withFilter(agent, { width, height: boxEnd }, rows.slice(boxEnd));
  return { rows, cursor: agent.dialog === null ? { x: 6 + draft.end, y: boxEnd - 1, visible: true } : null };
}

function message({ by, text }: Entry, width: number): string[] {
  if (by === 'interrupt') return [grey('   Turn cancelled by user in 1.0s.')];
  if (by === 'error') return wrap(`Retry failed: ${text}`, width - 6).map((row) => fg(179, `┃  ${row}`));
  const rows = wrap(text, width - 18);
  const stamped = (marked: string[]): string[] =>
    marked.with(0, spread(marked[0] ?? '', grey('10:52 AM'), width - 2));
  if (by === 'agent') return stamped(hang('   ', rows));
  const shown = rows.slice(0, ECHO_ROWS);
  if (rows.length > ECHO_ROWS) shown.push(`${shown.pop()} …`);
  return ['', ...stamped(hang(`   ${fg(251, '❯')} `, shown)), ''].map((row) => bg(235, pad(row, width)));
}

function status(agent: StandInAgent, width: number): string[] {
  const rule = edge(repeat('─', width));
  if (agent.isMentioning) return [edge(`${repeat('─', width - 4)}1/1─`), '  ❯ notes.txt', rule];
  const rows = [agent.view === 'live' ? '' : repeat(' ', width / 2) + grey('▼')];
  if (agent.queue.length > 0) rows.push(...agent.queue.map((text, index) => queued(text, index, width)), '');
  if (agent.turn) {
    const doing = `  ${fg(251, `${spinner(agent, '⠋⠙⠼⠴⠧')} Responding…`)}${grey(' 1.0s')}`;
    rows.push(spread(doing, grey('1.0s ⇣3.03k [stop]'), width), '');
  }
  if (agent.queue.length > 0) rows.push(` ${grey('Queued · ')}${bold('Enter')}${grey(' to send now')}`, '');
  return rows;
}

function queued(text: string, index: number, width: number): string {
  const [first = '', ...others] = text.split('\n');
  const more = others.length > 0 ? grey(` (+${others.length} lines)`) : '';
  const [head, ...cut] = wrap(first, width - (more ? 20 : 8));
  return `  ${grey(`#${index + 1}`)} ${fg(251, `${head}${cut.length > 0 ? '…' : ''}`)}${more}`;
}

function box(agent: StandInAgent, rows: string[], width: number): string[] {
  const name = agent.label;
  const bright = rows.map((row) => fg(254, row));
  return [
    edge(`╭${repeat('─', width - 2)}╮`),
    ...hang(` ${fg(251, '❯')} `, bright).map((row) => edge('│') + pad(row, width - 2) + edge('│')),
    `${edge(`╰${repeat('─', width - name.length - 5)}`)} ${fg(244, name)} ${edge('─╯')}`,
  ];
}

function keyHints({ view, dialog, box, turn, queue }: StandInAgent): string[] {
  if (view === 'filter') return ['Esc:close', 'Enter:quote', '/:search', 'f:filter'];
  if (dialog !== null) return ['1/3:select', 'Tab:next option', 'Ctrl+c:cancel'];
  const rest = ['Shift+Tab:mode', ...(turn ? ['Ctrl+c:cancel'] : []), 'Ctrl+x:shortcuts'];
  if (box.length > 0) return [turn ? 'Enter:queue' : 'Enter:send', 'Alt+Enter:newline', ...rest];
  return queue.length > 0 ? ['Enter:send now', ...rest] : rest;
}

function keys(agent: StandInAgent, width: number): string {
  const hints = keyHints(agent).map((hint) =>
    hint.replace(/(.*)(:.*)/, (_, key: string, does: string) => bold(fg(251, key)) + grey(does)),
  );
  return wrap(hints.join(grey('  │  ')), width)[0] ?? '';
}

/** The viewer covers all but the edges of the input box, and its last row takes the keys. */
function withFilter(agent: StandInAgent, { width, height: bottom }: Size, below: string[]): Picture {
  const inner = width - 8;
  const filter = `  filter: ${oneLine(agent.filter).slice(10 - inner)}`;
  const height = bottom - 5;
  const text = conversation(agent, {
    top: hang('  ', banner(agent, 'Grok', inner - 4)),
    height,
    draw: (entry) => [...hang('  ', wrap(entry.text, inner - 4)), ''],
  });
  const rule = repeat('─', inner);
  const rows = [
    '',
    `   ╭${rule}╮`,
    ...fill(text, [], height).map((row) => `   │${pad(row, inner)}│`),
    `   │${rule}│`,
    `  ╭│${pad(filter, inner)}│╮`,
    `  │╰${rule}╯│`,
    ...below,
  ];
  return { rows, cursor: { x: 4 + filter.length, y: bottom - 2, visible: true } };
}
