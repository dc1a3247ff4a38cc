import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { operatorName } from '../../../src/fleet/caller.ts';
import { Refusal } from '../../../src/system/errors.ts';
import { greenText, redText } from '../../deck/colours.ts';
import { agent, NOW, receipt } from '../../deck/fixtures.ts';
import { show as showDeck } from '../show.tsx';

const [ESC, HOME, END, PAGE_UP] = ['\x1b', '\x1b[H', '\x1b[F', '\x1b[5~'];
const agents = [agent('api')];
const RECORDED = { at: NOW - 12_000, kind: 'recorded', detail: 'from operator to api' };

function delivered(id, to, rest = {}) {
  const evidence = { kind: 'echo' as const, at: NOW - 11_700, lines: ['❯ Update the changelog'] };
  return receipt(id, to, { status: 'delivered', detail: `${to} showed it as submitted`, evidence, ...rest });
}

function show(receipts, size = { width: 80, height: 24 }, text = 'Update the changelog') {
  const deck = showDeck({ agents, receipts }, size);
  deck.api.inspect.mockReturnValue({ text, timeline: [RECORDED] });
  deck.api.retry.mockImplementation(async (id) => delivered(id, 'api'));
  return {
    ...deck,
    update: (receipts) => deck.observe({ agents, receipts }),
    /** The rows inside the full-width panel with this title. */
    panel: (title) =>
      deck
        .screen()
        .match(new RegExp(`╭ ${title}.*\\n([^╰]*)\\n╰`))[1]
        .replace(/^│| *│$/gm, '')
        .trimEnd(),
  };
}

const unwrapped = (screen) => screen.replace(/[│\s]/g, '');

describe('a broadcast', () => {
  const batch = { batch: 'all' };
  const arrived = ['api', 'db', 'docs'].map((to) => delivered(`to-${to}`, to, batch));
  const web = receipt('k3f9x2', 'web', batch);

  test('is one row, and is green only when all are delivered', () => {
    const deck = show([...arrived, web]);
    expect(deck.panel('Receipts').split('\n')).toEqual([
      ' ✉ 10:41 3 of 4 delivered       Update the changelog',
      '       ✉ web  inbox        12s',
      '         web is scrolled up · the courier will deliver it',
      '         readback read k3f9x2',
    ]);
    expect(greenText(deck.ansi())).toEqual([]);
    deck.update([...arrived, { ...web, status: 'cancelled' }]);
    expect(greenText(deck.ansi())).toEqual([]);
    deck.update([...arrived, delivered('k3f9x2', 'web', batch)]);
    expect(greenText(deck.ansi())).toEqual(['✓', '4 of 4 delivered']);
  });

  test('unfolds to its delivered recipients, which open', () => {
    const deck = show([...arrived, web]);
    deck.keys('\t', HOME, '\r', 'jj', '\r');
    expect(deck.api.inspect.mock.calls).toEqual([['to-db']]);
    expect(deck.screen()).toContain('db showed it as submitted');
  });

  test.each([
    [40, 12],
    [50, 20],
    [60, 14],
  ])('keeps its tally at %i×%i', (width, height) => {
    expect(show([...arrived, web], { width, height }).panel('Receipts')).toMatch(/^.*3 of 4 delivered/);
  });

  test('is forecast by the way, where there is no room for reasons', () => {
    const deck = showDeck({ agents: [...'abcd'].map((name) => agent(name)) }, { width: 40, height: 12 });
    deck.api.forecast.mockImplementation(({ name }) => ({
      way: name === 'c' ? 'queued' : 'inbox',
      why: name,
    }));
    deck.keys('a', '\r');
    expect(deck.screen()).toContain('─ 2 to the inbox · 1 to queue ╯');
  });

  test('keeps its tally in view above more recipients than fit', () => {
    const deck = show(Array.from({ length: 40 }, (_, n) => receipt(`id${n}`, `w${n}`, batch)));
    expect(deck.panel('Receipts')).toMatch(/^.*0 of 40 delivered[\s\S]*readback read id39$/);
  });
});

describe('the inbox', () => {
  const old = receipt('old111', 'web', { createdAt: NOW - 1_200_000 });
  const queued = receipt('new222', 'qa', { status: 'pending', detail: 'qa is busy, and has it queued' });
  const lost = receipt('lost33', 'db', { status: 'unconfirmed', typed: true });

  test('lists the undelivered, oldest first, with age and reason', () => {
    const deck = show([old, delivered('done', 'api'), queued]);
    deck.keys('i');
    expect(deck.panel('Inbox').split('\n')).toEqual([
      '▸✉ 10:22 web inbox        20m  Update the changelog',
      '   web is scrolled up · the courier will deliver it · readback read old111',
      ' … 10:41 qa  pending      12s  Update the changelog',
      '   qa is busy, and has it queued',
    ]);
  });

  test('names a sender other than the operator, where there is room', () => {
    const deck = show(
      [
        { ...old, from: operatorName() },
        { ...queued, from: 'lead' },
      ],
      { width: 120, height: 24 },
    );
    deck.keys('i');
    expect(deck.screen().match(/from \S+/g)).toEqual(['from lead']);
  });

  test('a list that moves never redirects a key', () => {
    const other = receipt('other4', 'ops');
    const deck = show([old, other, lost]);
    deck.keys('i', 'j');
    deck.update([other, lost]);
    deck.keys('r');
    deck.update([old, lost]);
    deck.keys('r', 'y', 'x', 'c');
    expect(deck.api.retry.mock.calls).toEqual([['other4']]);
    expect([deck.api.cancel.mock.calls, deck.controls.copy.mock.calls]).toEqual([[], []]);
  });

  test.each([lost, { ...lost, status: 'cancelled' }])(
    'a typed $status message is retried only on a yes',
    (doubtful) => {
      const deck = show([old, doubtful]);
      deck.keys('\t', 'r', 'r', 'r');
      expect(deck.screen()).toContain('may have arrived');
      deck.keys('n', 'y', 'r', ESC, 'y', 'r', 'k', 'y', 'j', 'y');
      expect(deck.api.retry).not.toHaveBeenCalled();
      deck.keys('r', 'y');
      expect(deck.api.retry.mock.calls).toEqual([['lost33']]);
    },
  );

  test('a held key retries once, and a retry that changes nothing says so', async () => {
    const deck = show([old]);
    deck.api.retry.mockResolvedValue(old);
    deck.keys('i', 'r', 'r', 'r');
    await expect.poll(deck.screen).toContain('Still not delivered: web is scrolled up.');
    expect(deck.api.retry).toHaveBeenCalledOnce();
  });

  test('c copies the read command', () => {
    const deck = show([old]);
    deck.keys('i', 'c');
    expect(deck.controls.copy.mock.calls).toEqual([['readback read old111']]);
  });

  test.each(['r', 'x', 'c', '\r'])('a failure of %j becomes a notice', async (key) => {
    const deck = show([old]);
    for (const method of [deck.api.retry, deck.api.cancel, deck.api.inspect, deck.controls.copy]) {
      method.mockImplementation(() => {
        throw new Refusal('locked', 'The ledger is locked.');
      });
    }
    deck.keys('i', key);
    await expect.poll(deck.screen).toMatch(/Inbox.*The ledger is locked\./s);
  });

  test('a click selects the receipt on that row, and a second opens it', () => {
    const deck = show([old, queued]);
    // The mouse counts from 1, and the header and the border come first.
    const clickRow = (y) => deck.keys(`\x1b[<0;5;${y + 3}M`);
    deck.keys('i');
    clickRow(9);
    clickRow(3);
    expect(deck.screen()).toContain('▸… 10:41 qa');
    clickRow(2);
    expect(deck.api.inspect.mock.calls).toEqual([['new222']]);
  });
});

describe('an opened message', () => {
  test('follows its receipt, and shows proof, notes, timeline and text', () => {
    const deck = show([receipt('a1', 'api', { status: 'pending' })]);
    deck.keys('i', '\r');
    expect(greenText(deck.ansi())).toEqual([]);
    const timeline = [RECORDED, { at: NOW, kind: 'delivered', detail: 'api showed it as submitted' }];
    deck.api.inspect.mockReturnValue({ text: 'Update the changelog', timeline });
    deck.update([delivered('a1', 'api', { notes: ['a space was put before the slash'] })]);
    expect(deck.panel('a1 · operator → api').split('\n')).toEqual([
      ' ✓ delivered in 0.3s',
      ' api showed it as submitted',
      '',
      ' Proof, from its screen',
      ' │ ❯ Update the changelog',
      '',
      ' Notes',
      ' a space was put before the slash',
      '',
      ' Timeline',
      ' 10:41:48  recorded   from operator to api',
      ' 10:42:00  delivered  api showed it as submitted',
      '',
      ' Text',
      ' Update the changelog',
    ]);
    expect(greenText(deck.ansi())).toEqual(['✓ delivered in 0.3s']);
    deck.keys(ESC);
    expect(deck.screen()).toContain('╭ Inbox');
  });

  test.each([
    ['short lines', 'line\n'.repeat(200_000)],
    ['one line', '長い文'.repeat(116_000)],
  ])('scrolls through a mebibyte of %s', (_, middle) => {
    const deck = show([receipt('a1', 'api')], undefined, `FIRST ${middle} LAST`);
    deck.keys('i', '\r', END, 'jjj');
    expect(deck.panel('a1').split('\n').at(-1)).toContain('LAST');
    deck.keys('k');
    expect(deck.screen()).not.toContain('LAST');
    deck.keys(PAGE_UP, HOME);
    expect(deck.screen()).toContain('FIRST');
  });

  test('passes no escape sequence on', () => {
    const noisy = 'a\x1b]52;c;eA==\x07\x1b[2J\x1b[32mb\r';
    const evidence = { kind: 'echo', at: NOW, lines: [noisy] };
    const deck = show([receipt('a1', noisy, { notes: [noisy], detail: noisy, evidence })], undefined, noisy);
    deck.keys('i', '\r');
    expect(deck.ansi().replace(/\x1b\[[\d;]*m|\n/g, '')).not.toMatch(/[\x00-\x1f\x7f-\x9f]/);
    expect(greenText(deck.ansi())).toEqual([]);
  });
});

test.each([
  [40, 12],
  [61, 17],
  [80, 24],
  [250, 70],
])('at %i×%i a read command is whole or absent, and each view can show it', (width, height) => {
  const readCommand = `/BEGIN/${'state/'.repeat(16)}readback read FINISH`;
  const detail = 'web is waiting at a dialog or menu: '.repeat(6);
  const deck = show(
    ['a', 'b', 'c'].map((id) => receipt(id, '文書', { batch: 'all', readCommand, detail })),
    { width, height },
  );
  const commandsShown = (keys) => {
    deck.keys(keys);
    const screen = deck.screen();
    const count = (text) => unwrapped(screen).split(unwrapped(text)).length - 1;
    expect([count('BEGIN'), count('FINISH')]).toEqual([count(readCommand), count(readCommand)]);
    expect(screen.split('\n')).toHaveLength(height);
    expect(Math.max(...screen.split('\n').map((row) => stringWidth(row)))).toBe(width);
    return count(readCommand);
  };
  commandsShown('');
  for (const keys of ['\t', 'k', 'i', 'j']) expect(commandsShown(keys)).toBeGreaterThan(0);
  expect([...'\rjjjjjjjjjjj'].map(commandsShown)).toContain(1);
});

test('a reason that is cut short ends in an ellipsis', () => {
  const detail = 'web is waiting at a dialog or menu: '.repeat(9);
  const deck = show([receipt('a1', 'web', { detail })], { width: 50, height: 20 });
  expect(deck.panel('Receipts')).toMatch(/…\n +readback read a1$/);
});

test('an answer starts on its row, is never green, and is whole in the opened receipt as it arrives', () => {
  const deck = show([delivered('a1', 'api', { outcome: 'working' })]);
  expect(deck.panel('Receipts')).toBe(' ✓ 10:41 api delivered · working  Update the changelog');
  deck.keys('\t', '\r');
  const answer = Array.from({ length: 40 }, (_, index) => `Finding ${index + 1}.`).join('\n');
  deck.api.inspect.mockReturnValue({ text: 'Update the changelog', timeline: [RECORDED], answer });
  deck.update([delivered('a1', 'api', { outcome: 'answered', answerPreview: answer.replaceAll('\n', ' ') })]);
  expect(deck.screen()).toMatch(/· answered.*Answer.*Finding 6\..*the whole answer is at the end.*Proof/s);
  deck.keys(END);
  expect(deck.screen()).toContain('Finding 40.');
  deck.keys(ESC, ESC);
  expect(deck.panel('Receipts')).toMatch(
    /^ ✓ 10:41 api delivered · answered {2}Update the change.* → Finding 1\..*…$/,
  );
  expect(greenText(deck.ansi())).toEqual(['✓', 'delivered']);
});

describe('a failed turn', () => {
  const failure = { outcome: 'failed', outcomeDetail: 'Compaction failed' };

  test.each([40, 80, 160])('is red beside the green, in the list and the detail, at %i columns', (width) => {
    const deck = show([delivered('a1', 'api', failure)], { width, height: 30 });
    expect(deck.panel('Receipts')).toMatch(/delivered · failed/);
    expect(greenText(deck.ansi())).toEqual(['✓', 'delivered']);
    expect(redText(deck.ansi())).toEqual(['failed', 'Compaction failed']);

    deck.keys('\t', '\r');
    expect(greenText(deck.ansi())).toEqual(['✓ delivered in 0.3s']);
    expect(redText(deck.ansi())).toEqual(['failed', 'Compaction failed']);
  });

  test('is not hidden in a broadcast', () => {
    const batch = { batch: 'all' };
    const deck = show([delivered('a1', 'api', batch), delivered('b2', 'web', { ...batch, ...failure })]);
    expect(deck.panel('Receipts')).toMatch(
      /2 of 2 delivered · 1 failed.*\n.*web +delivered · failed +→ Compaction failed$/,
    );
  });
});
