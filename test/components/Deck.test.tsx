import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { STATES } from '../../src/agents/reading.ts';
import { footerRows } from '../../src/deck/layout.ts';
import { adapt } from '../../src/deck/terminal/appearance.ts';
import { STATUSES } from '../../src/delivery/progress.ts';
import { greenText } from '../deck/colours.ts';
import { agent, frame, receipt } from '../deck/fixtures.ts';
import { FLEET, show } from './show.tsx';

const unwrapped = (screen) => screen.replace(/[│\s]/g, '');

test('the whole deck', () => {
  expect(`\n${show(FLEET, { width: 80, height: 20 }).screen()}`).toMatchInlineSnapshot(`
    "
     readback  5 agents · 1 blocked · 1 stuck · 1 busy · 2 undelivered    courier on
    ╭ Agents ───────────────────────────────╮╭ mgr-api · cursor · /shop/mgr-api ───╮
    │▸ ✎ mgr-api cursor draft stuck 20m     ││Tests pass.                          │
    │    ╰ “ship it”                        ││                                     │
    │  ! mgr-ops codex  blocked      5m     ││→ ship it                            │
    │    ╰ Run rm -rf build?                ││                                     │
    │  ↕ mgr-web grok   scrolled    40s ✉1  ││                                     │
    │  ◐ mgr-qa  claude busy         2m ✉1  ││                                     │
    │  ○ 文書    claude idle         5m     ││                                     │
    ╰───────────────────────────────────────╯╰───────────────────────────────── %1 ╯
    ╭ Receipts ────────────────────────────────────────────────────────────────────╮
    │ ✓ 10:41 文書    delivered   0.3s  Update the changelog                       │
    │ … 10:41 mgr-qa  pending      12s  File your report by six                    │
    │ ✉ 10:41 mgr-web inbox        12s  Update the changelog                       │
    │   mgr-web is scrolled up · the courier will deliver it · readback read k3f9x2│
    ╰──────────────────────────────────────────────────────────────────────────────╯
    ╭ To mgr-api ──────────────────────────────────────────────────────────────────╮
    │ Press Enter to write a message.                                              │
    ╰─────────────────────────────────────────────────────────────── will be typed ╯
     s submit  x clear  ↑↓ select  n next  enter compose  v conversation  ? help"
  `);
});

test.each([
  [40, 12],
  [41, 30],
  [60, 20],
  [80, 24],
  [250, 70],
])('every view fits %i×%i, with its borders in line', (width, height) => {
  const deck = show(FLEET, { width, height });
  for (const keys of ['', '?', '?\t', '\t \r', `\x1b[200~${'長い 👩‍👩‍👧\tline '.repeat(90)}\x1b[201~`]) {
    deck.keys(keys);
    const rows = deck.screen().split('\n');
    expect(rows).toHaveLength(height);
    expect(Math.max(...rows.map((row) => stringWidth(row)))).toBe(width);
    expect(
      rows
        .slice(1, -footerRows({ width, height }))
        .filter((row) => stringWidth(row) !== width || !/[│╮╯]$/.test(row)),
    ).toEqual([]);
  }
});

test('green is for delivered alone', () => {
  const agents = STATES.map((state) => agent(state, { state }));
  const receipts = STATUSES.map((status) => receipt(status, 'idle', { status }));
  const deck = show({ agents, receipts }, { width: 100, height: 40 });
  expect(greenText(deck.ansi())).toEqual(['✓', 'delivered']);
  deck.observe({ agents, receipts: receipts.filter(({ status }) => status !== 'delivered') });
  for (const keys of ['', ' \rhello', '\x1b', '\t', '\t?']) {
    deck.keys(...keys);
    expect(greenText(deck.ansi())).toEqual([]);
  }
});

test('a read command is shown whole or not at all, and tab always shows it', () => {
  const readCommand = `READBACK_HOME=/srv/${'state/'.repeat(8)} /opt/${'deep/'.repeat(12)}readback.js read k3f9x2`;
  const overview = { ...FLEET, receipts: [...FLEET.receipts, receipt('z', 'mgr-web', { readCommand })] };
  expect(unwrapped(show(overview).screen())).toContain(unwrapped(readCommand));

  const small = show(overview, { width: 40, height: 12 });
  expect(small.screen()).not.toContain('READBACK_HOME');
  expect(small.screen()).toContain('tab shows the read command');
  small.keys('\t');
  expect(unwrapped(small.screen())).toContain(unwrapped(`the courier will deliver it ${readCommand}`));
});

test('an older undelivered receipt stays in view, and can be browsed to', () => {
  const later = Array.from({ length: 40 }, (_, index) =>
    receipt(`d${index}`, 'mgr-qa', { status: 'delivered' }),
  );
  const deck = show({ ...FLEET, receipts: [receipt('first1', 'mgr-web'), ...later] });
  expect(deck.screen()).toContain('readback read first1');
  deck.keys('\t');
  expect(deck.screen()).toContain('1 more undelivered');
  deck.keys('\x1b[H');
  expect(deck.screen()).toContain('readback read first1');
});

test('no escape sequence from a pane, a name or a message gets through', () => {
  const escapes = '\x1b]52;c;eA==\x07\x1b[2J\x1b]8;;file:///x\x07';
  const name = `api${escapes}\x1b[32m`;
  const deck = show({
    agents: [agent(name, { cwd: name })],
    frames: new Map([[`key-${name}`, frame([`\x1b[31mred${escapes}`, '❯ '])]]),
    receipts: [receipt('a', name, { preview: name, readCommand: name })],
  });
  expect(deck.ansi()).toContain('\x1b[31mred');
  expect(deck.ansi().replace(/\x1b\[[\d;]*m|\n/g, '')).not.toMatch(/[\x00-\x1f\x7f-\x9f]/);
  expect(greenText(deck.ansi())).toEqual([]);
});

test('a long list scrolls with the selection', () => {
  const deck = show({ agents: Array.from({ length: 200 }, (_, index) => agent(`w${index + 1}`)) });
  deck.keys('j'.repeat(149));
  expect(deck.screen()).toMatch(/▸ ○ w150 .*150 of 200/s);
  expect(deck.screen()).not.toContain('w1 ');
});

test('a change that shows nowhere draws nothing', async () => {
  const overview = { ...FLEET, receipts: [], agents: FLEET.agents.slice(0, 2) };
  const deck = show(overview);
  const drawn = deck.ink.frames.length;
  deck.clock.now += 1000;
  deck.observe({ ...overview, frames: new Map([...FLEET.frames, ['key-mgr-ops', frame(['streaming'])]]) });
  await new Promise(setImmediate);
  expect(deck.ink.frames).toHaveLength(drawn);

  deck.clock.now += 60_000;
  deck.set({ now: deck.clock.now });
  await expect.poll(deck.ink.lastFrame).toContain('21m');
});

test.each([
  [null, 'Run a coding agent'],
  [{ code: 'no-server', detail: 'No server.' }, 'Start tmux'],
  [{ code: 'no-tmux', detail: 'Install it with apt or brew.' }, 'apt or brew'],
])('with no agents and trouble %j, it says what to do', (trouble, advice) => {
  const screen = show({ trouble }, { width: 40, height: 12 }).screen();
  expect(screen).toContain(advice);
  expect(screen).toContain('readback demo');
});

test('the help scrolls to its last key', () => {
  const deck = show(FLEET);
  deck.keys('?');
  expect(deck.screen()).toMatch(/Start here +Glyphs.*allow once.*✗ +its last turn failed/s);
  deck.keys('\x1b[F');
  expect(deck.screen()).toContain('Suspend to the shell');
});

const INTO_EACH_MODE = [
  [['s'], 'Submit this draft'],
  [['n', 'x'], 'Clear this draft'],
  [['n', 'r'], 'Rename mgr-api'],
  [['\x1b', '/', '長い'.repeat(90)], 'Filter by'],
  [['\x1b', 't'], 'Your keys go to mgr-api'],
];

test.each([
  [40, 12],
  [80, 24],
  [250, 70],
])('each mode fits %i×%i, and has nothing in green', (width, height) => {
  const deck = show({ ...FLEET, receipts: [] }, { width, height });
  for (const [keys, title] of INTO_EACH_MODE) {
    deck.keys(...keys);
    const rows = deck.screen().split('\n');
    expect(rows.join('\n')).toContain(title);
    expect([rows.length, Math.max(...rows.map((row) => stringWidth(row)))]).toEqual([height, width]);
    expect(greenText(deck.ansi())).toEqual([]);
  }
});

test('in ASCII mode no view has anything else', () => {
  const deck = show({ ...FLEET, agents: FLEET.agents.slice(0, 4), receipts: FLEET.receipts.slice(1) });
  for (const keys of [' ', '\t', '\r', '\x1b\x1b', 'i', '\x1b?', '\x1bs', 'n\r', '\x1bt']) {
    deck.keys(...keys);
    expect(adapt(deck.screen(), { READBACK_ASCII: '1' })).toMatch(/^[ -~\n]+$/);
  }
});

test('a key that changes several panels makes one frame', async () => {
  const deck = show(FLEET);
  const drawn = deck.ink.frames.length;
  deck.keys('j');
  await new Promise(setImmediate);
  expect(deck.ink.frames).toHaveLength(drawn + 1);
});
