import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import xterm from '@xterm/headless';
import { expect, onTestFinished, test } from 'vitest';
import { footerRows } from '../../../src/deck/layout.ts';
import { startFleet } from '../../rig/fleet.ts';
import { openDeck } from '../driver.ts';

/** Erase in display, or a full reset. */
const CLEAR = /\x1b\[\d?J|\x1bc/;
const UPDATE = /\x1b\[\?2026h.*?\x1b\[\?2026l/gs;

/** The header, whole panels with both side borders, and the footer on the last row. */
function wholeDeck(width: number, height: number) {
  const footer = footerRows({ width, height });
  const panels = `([╭│╰].{${width - 2}}[╮│╯]\\n){${height - 1 - footer}}`;
  return new RegExp(`^ ?readback.*\\n${panels}( .*\\n){${footer - 1}}.*(\\? help|esc back)$`);
}

/** The built deck in tmux, with every byte that it writes from now on recorded. */
async function recordedDeck(options = {}) {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'claude');
  await fleet.standIn('web', 'codex');
  const deck = await openDeck(fleet, { width: 80, height: 24, ...options });
  await deck.shows(/api +claude +idle.*web +codex +idle/s);
  const path = join(fleet.dir, 'output');
  writeFileSync(path, '');
  await fleet.tmux('pipe-pane', '-t', deck.pane, `cat >> '${path}'`);
  const written = () => readFileSync(path, 'utf8');

  /** The first update that holds `sign`, once `act` has caused it. */
  async function updateAfter(act: () => Promise<unknown>, sign: string) {
    const from = written().length;
    const find = () =>
      written()
        .slice(from)
        .match(UPDATE)
        ?.find((update) => update.includes(sign));
    await act();
    await expect.poll(find).toBeDefined();
    return find();
  }
  return { api, deck, written, updateAfter };
}

/** What xterm shows after this output. It differs from tmux: an erase there takes a full row's last cell. */
async function replay(output: string, cols: number, rows: number) {
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  onTestFinished(() => terminal.dispose());
  await new Promise<void>((done) => terminal.write(`\x1b[?7l${output}`, done));
  // This is the normal screen, where a row that scrolled off would stay in the buffer.
  const buffer = terminal.buffer.active;
  return Array.from({ length: buffer.length }, (_, y) =>
    buffer.getLine(y).translateToString().trimEnd(),
  ).join('\n');
}

test.each([{}, { CI: 'true' }])('under %j the deck never clears or scrolls the screen', async (env) => {
  const { api, deck, written, updateAfter } = await recordedDeck({ env });
  const redraw = await updateAfter(() => deck.resize(100, 30), 'Agents');
  await api.say('The migration is ready');
  await deck.shows('The migration is ready');
  for (const [key, sign] of [
    ['Down', '▸ ○ web'],
    ['?', 'Agent list'],
    ['q', 'Receipts'],
    ['Enter', 'enter send'],
    ['M-Enter', '2 lines'],
  ]) {
    await deck.press(key);
    await deck.shows(sign);
  }
  await updateAfter(() => deck.type('second'), 'second');

  const output = written().slice(written().indexOf(redraw));
  expect(written()).not.toMatch(CLEAR);
  expect(written()).not.toContain('\n');
  const screen = await replay(output.match(UPDATE).join(''), 100, 30);
  expect(screen).toMatch(wholeDeck(100, 30));
  const withoutAges = (text: string) => text.replace(/ +\d+[sm] /g, ' ');
  expect(withoutAges(screen)).toBe(withoutAges(await deck.screen()));
});

test('only the rows that differ are written, and a moved cursor writes none', async () => {
  const { deck, updateAfter } = await recordedDeck();
  await deck.press('Enter');
  await deck.shows('enter send');
  const typing = await updateAfter(() => deck.type('hello'), 'hello');
  expect(typing).not.toMatch(/Agents|Receipts|send/);
  expect(typing).toContain('\x1b[22;8H\x1b[?25h');

  expect(await updateAfter(() => deck.press('Left'), '\x1b[22;7H\x1b[?25h')).not.toContain('hello');
  await deck.press('Escape');
  await expect.poll(() => deck.fact('cursor_flag')).toBe('0');
});

test('the cursor stays in the composer while another panel changes', async () => {
  const { api, deck } = await recordedDeck();
  await deck.press('Enter');
  await deck.type('文書');
  await deck.shows('文書');
  await api.say('Still working');
  await deck.shows('Still working');
  await expect.poll(() => deck.fact('cursor_flag} #{cursor_x} #{cursor_y')).toBe('1 6 21');
});

test('each resize is one whole frame with no clearing, down to sizes too small for the deck', async () => {
  const { deck, written, updateAfter } = await recordedDeck();
  for (const [width, height] of [
    [160, 44],
    [40, 12],
    [41, 30],
    [80, 13],
  ]) {
    const frame = await updateAfter(() => deck.resize(width, height), '╮');
    expect(await replay(frame, width, height)).toMatch(wholeDeck(width, height));
    await deck.shows(wholeDeck(width, height));
  }
  for (const [width, height, text] of [
    [39, 12, ' readback needs 40×12. Ctrl-C quits.'],
    [20, 5, ' readback needs\n 40×12. Ctrl-C\n quits.'],
    [12, 2, ' readback\n needs'],
  ] as const) {
    const frame = await updateAfter(() => deck.resize(width, height), 'needs');
    expect(await replay(frame, width, height)).toBe(text + '\n'.repeat(height - text.split('\n').length));
    await expect.poll(async () => (await deck.screen()).trimEnd()).toBe(text);
  }
  await deck.resize(2, 1);
  await deck.resize(80, 24);
  await deck.shows(wholeDeck(80, 24));
  expect(written()).not.toMatch(CLEAR);
});

test('the picture is whole after a suspend', async () => {
  const { deck } = await recordedDeck();
  await deck.press('C-z');
  await deck.shows('Stopped');
  await deck.type('fg\r');
  await deck.shows(wholeDeck(80, 24));
});

test('an external editor has the screen to itself, and the picture is whole after it', async () => {
  const { api, deck, written } = await recordedDeck({
    env: { EDITOR: `f() { echo editing; read -r line; echo "$line" > "$1"; }; f` },
  });
  await deck.press('Enter', 'C-g');
  await deck.shows('editing');
  await api.say('Meanwhile');
  await deck.resize(90, 20);
  await deck.type('from the editor');
  await expect.poll(written).toContain('from the editor');
  expect(written().slice(written().indexOf('editing'))).not.toMatch(UPDATE);

  await deck.press('Enter');
  await deck.shows(wholeDeck(90, 20));
  await deck.shows(/Meanwhile.*│ from the editor/s);
  await expect.poll(() => deck.fact('cursor_flag} #{cursor_x} #{cursor_y')).toBe('1 17 17');
});
