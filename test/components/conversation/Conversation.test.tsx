import { expect, test } from 'vitest';
import type { Exchange } from '../../../src/delivery/conversation.ts';
import { Failure } from '../../../src/system/errors.ts';
import { greenText, redText } from '../../deck/colours.ts';
import { sent, typed } from '../../deck/exchanges.ts';
import { agent } from '../../deck/fixtures.ts';
import { show } from '../show.tsx';

const [ESC, END] = ['\x1b', '\x1b[F'];
const agents = [agent('api'), agent('web')];
const findings = (count: number) =>
  Array.from({ length: count }, (_, index) => `Finding ${index + 1}.`).join('\n');

function open(exchanges: Exchange[], turns: Exchange[] = []) {
  const deck = show({ agents }, { width: 60, height: 20 });
  deck.api.recentTurns.mockResolvedValue(turns);
  const update = (next: Exchange[]) => {
    deck.api.conversation.mockReturnValue({ exchanges: next, isCut: false });
    deck.observe({ agents, receipts: next.flatMap(({ receipt, outcome }) => ({ ...receipt, outcome })) });
  };
  update(exchanges);
  deck.keys('v');
  return { ...deck, update };
}

test("it has briefs, outcomes and a person's turns in order, and only a delivery is green", async () => {
  const failed = { ...sent('m2', 3, 'Review it', null), outcome: 'failed' as const, detail: 'out of credit' };
  const deck = open([sent('m1', 1, 'Fix it', '\x1b[2JFixed.'), failed], [typed('t', 2, 'Why?', 'A race.')]);
  await expect
    .poll(deck.screen)
    .toMatch(
      /Fix it.*│ Fixed\..*typed in the pane.*Why\?.*A race\..*delivered · failed.*Review it.*out of credit/s,
    );
  expect(greenText(deck.ansi())).toEqual(['✓ delivered', '✓ delivered']);
  expect(redText(deck.ansi())).toContain('failed');
});

test('a long answer opens at its start, holds still for a reader, and is copied whole', async () => {
  const working = { ...sent('m1', 1, 'First', null), outcome: 'working' as const };
  const long = sent('m2', 2, 'Second', findings(90));
  const deck = open([working, long]);
  expect(deck.screen()).toMatch(/Second.*Finding 1\..*↑↓ more/s);
  deck.keys('jjjjjj');
  const reading = deck.screen();
  deck.update([sent('m1', 1, 'First', findings(5)), long, sent('m3', 3, 'Third', 'Done.')]);
  expect(deck.screen().split('\n').slice(1)).toEqual(reading.split('\n').slice(1));
  deck.keys('c', END, 'c');
  await expect.poll(() => deck.controls.copy.mock.calls).toEqual([[findings(90)], ['Done.']]);
});

test('a search goes through hundreds of messages and a 1 MiB answer, both ways and round the end', () => {
  const many = Array.from({ length: 500 }, (_, index) => sent(`m${index}`, index, `Brief ${index}`, 'Done.'));
  const huge = sent('huge', 600, 'Dump it', `${'word '.repeat(200_000)}needle (b) ${'word '.repeat(9000)}`);
  const deck = open([sent('old', -1, 'Find the NEEDLE (a)', 'No.'), ...many, huge]);
  deck.keys('/', 'needle (', '\r');
  expect(deck.screen()).toContain('/needle (: 2 of 2');
  expect(deck.ansi()).toMatch(/\x1b\[7m(\x1b\[\d+m)*needle/);
  deck.keys('n');
  expect(deck.screen()).toMatch(/NEEDLE \(a\).*1 of 2/s);
  deck.keys('N');
  expect(deck.screen()).toMatch(/b\) word.*2 of 2/s);
  deck.keys('/', 'absent');
  expect(deck.screen()).toContain('no match');
  deck.keys(ESC, ESC);
  expect(deck.state()).toMatchObject({ focus: 'agents', conversation: null });
});

test('a reply goes to this agent alone, whoever is marked, and the conversation stays', () => {
  const deck = open([sent('m1', 1, 'Fix it', 'Fixed.')]);
  deck.keys(ESC, 'a', 'v', '\r', 'Thanks', '\r');
  expect(deck.send.mock.calls.map(([to, text]) => [to, text])).toEqual([[['key-api'], 'Thanks']]);
  expect(deck.screen()).toMatch(/Fixed\..*To api/s);
  expect(deck.state()).toMatchObject({ focus: 'conversation', marked: { length: 2 } });
});

test('what the ledger has still shows where the host is down, or the agent has exited', async () => {
  const deck = open([sent('m1', 1, 'Fix it', 'Fixed.')]);
  deck.api.recentTurns.mockRejectedValue(new Failure('unreachable', 'no route'));
  deck.keys(ESC, 'v');
  await expect.poll(deck.screen).toMatch(/Fixed\..*latest turns cannot be read: no route/s);
  deck.observe({ agents: [agent('api', { state: 'exited' })] });
  deck.keys(ESC, 'v');
  expect(deck.screen()).toMatch(/api · exited.*Fixed\./s);
});

test('c in the list copies the last answer, or says that there is none', async () => {
  const deck = show({ agents });
  deck.keys('c');
  await expect.poll(deck.screen).toContain('api has no answer to show.');
  deck.api.lastReply.mockResolvedValue({ text: '\x1b[2JDone.', source: 'transcript' });
  deck.keys('c');
  await expect.poll(() => deck.controls.copy.mock.calls).toEqual([['Done.']]);
});

test('an answer is drawn as Markdown, and is searched, copied and forwarded as it was written', async () => {
  const answer = '# Review\n\nIt is **slow** &#27;[2J.\n\n- `a.ts`';
  const deck = open([sent('m1', 1, 'Look', answer)]);
  expect(deck.screen()).toMatch(/│ Review .*It is slow .*• a\.ts/s);
  expect(deck.ansi()).not.toContain('\x1b[2J');
  deck.keys('c', '/', '**slow', '\r');
  expect(deck.screen()).toMatch(/│ Review .*It is \*\*slow\*\*.*1 of 1/s);
  await expect.poll(() => deck.controls.copy.mock.calls).toEqual([[answer]]);
  deck.keys('f', 'j', '\r', '\r');
  expect(deck.send.mock.calls[0].slice(0, 2)).toEqual([['key-web'], expect.stringContaining(answer)]);
});

test('a prompt that was typed into the pane can be sent again', async () => {
  const deck = open([], [typed('t', 2, 'Why?', 'A race.')]);
  await expect.poll(deck.screen).toContain('A race.');
  deck.keys('s', '\r');
  expect(deck.send.mock.calls[0].slice(0, 2)).toEqual([['key-api'], 'Why?']);
});
