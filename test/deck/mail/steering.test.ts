import { expect, test } from 'vitest';
import { Refusal } from '../../../src/system/errors.ts';
import { agent, headlessDeck, NOW, receipt } from '../fixtures.ts';

const [ESC, DOWN] = ['\x1b', '\x1b[B'];
const agents = [agent('api'), agent('web')];
const delivered = (outcome, rest = {}) => ({ status: 'delivered', outcome, ...rest });

function browsing(fields) {
  const deck = headlessDeck({ agents, receipts: [receipt('k3', 'web', fields)] });
  deck.keys('\t');
  return deck;
}

test('r resumes failed work, with or without words, and says how the follow-up stands', async () => {
  const deck = browsing(delivered('failed'));
  deck.api.resume.mockResolvedValue(receipt('f1', 'web'));
  deck.keys('r', ESC, 'r', '\r', 'r', 'Use Postgres', '\r');
  expect(deck.api.resume.mock.calls).toEqual([
    ['k3', undefined],
    ['k3', 'Use Postgres'],
  ]);
  await expect
    .poll(() => deck.state().info)
    .toBe('The follow-up to web is not delivered yet: web is scrolled up.');
  expect(deck.state().focus).toBe('receipts');
});

test('Tab starts at the cause of an alarm', () => {
  const receipts = [receipt('old', 'web', delivered('failed')), receipt('new', 'api')];
  const deck = headlessDeck({
    agents,
    receipts,
    alarms: [{ id: 'old', cause: 'failed', to: 'web', detail: '', at: NOW }],
  });
  deck.keys('\t', 'r', '\r');
  expect(deck.api.resume.mock.calls).toEqual([['old', undefined]]);
});

test.each(['scheduled', 'after', 'held'])('r releases %s mail only after a yes', (reason) => {
  const deck = browsing({ reason });
  deck.keys('r', 'r', 'r', 'n');
  expect(deck.api.retry).not.toHaveBeenCalled();
  deck.keys('r', 'y');
  expect(deck.api.retry.mock.calls).toEqual([['k3']]);
});

test('x ends a recovery, and leaves other delivered work alone', async () => {
  const [plain, recovering] = [false, true].map((recover) => browsing(delivered('working', { recover })));
  recovering.api.cancel.mockResolvedValue(receipt('k3', 'web', { status: 'delivered' }));
  for (const deck of [plain, recovering]) deck.keys('x');
  expect(plain.api.cancel).not.toHaveBeenCalled();
  await expect.poll(() => recovering.state().info).toContain('no more follow-ups');
});

test('t changes only the time that was given', () => {
  const deck = browsing({ reason: 'scheduled' });
  deck.keys('t', '\r', '06:00', '\r');
  expect(deck.api.edit.mock.calls).toEqual([['k3', { at: undefined, due: '06:00' }]]);
});

test('an edit that comes too late is not lost', async () => {
  const deck = browsing({ reason: 'after' });
  deck.controls.handOver.mockResolvedValue('Better words');
  deck.api.edit.mockRejectedValue(new Refusal('cannot-edit', 'It has been typed.'));
  deck.keys('e');
  await expect
    .poll(() => deck.state().notice)
    .toBe('Not changed: It has been typed. Your text is on the clipboard.');
  expect(deck.controls.copy.mock.calls).toEqual([['Better words']]);
});

test('s sends a message again to its own agent, with its check, and the draft comes back', () => {
  const deck = browsing(delivered('answered', { check: 'npm test' }));
  deck.keys(ESC, 'a', '\r', 'My draft', ESC, '\t', 's');
  expect(deck.send).not.toHaveBeenCalled();
  deck.keys('\r');
  expect(deck.send).toHaveBeenCalledExactlyOnceWith(
    ['key-web'],
    'Update the changelog',
    expect.objectContaining({ check: 'npm test' }),
  );
  expect(deck.text()).toBe('My draft');
});

test('s finds an agent that has been restarted, and Down gives the text up', () => {
  const deck = browsing(delivered('failed', { agent: 'an-earlier-web' }));
  deck.keys('s');
  expect(deck.state().recipients).toEqual([{ key: 'key-web', name: 'web' }]);
  deck.keys(DOWN);
  expect(deck.text()).toBe('');
});

test('f forwards an answer to the marked agents, under a note', () => {
  const deck = browsing(delivered('answered'));
  deck.api.inspect.mockReturnValue({ text: 'Review', timeline: [], answer: '**Two** bugs.' });
  deck.keys('f', 'a', '\r', 'Fix these.', '\r');
  expect(deck.send.mock.calls.map(([to, text]) => [to, text])).toEqual([
    [['key-api', 'key-web'], 'Fix these.\n\nForwarded from web:\n\n**Two** bugs.'],
  ]);
});

test("f in the list takes the selected agent's last answer, or says that there is none", async () => {
  const deck = headlessDeck({ agents });
  deck.keys('f');
  await expect.poll(() => deck.state().info).toBe('api has no answer to forward.');
  deck.api.lastReply.mockResolvedValue({ text: 'Done.', source: 'transcript' });
  deck.keys('f');
  await expect.poll(deck.text).toContain('Forwarded from api:\n\nDone.');
});
