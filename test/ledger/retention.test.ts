import { expect, onTestFinished, test, vi } from 'vitest';
import { AlarmRaiser } from '../../src/courier/alarms.ts';
import { needsCourier } from '../../src/courier/mail.ts';
import { recordTurn } from '../../src/delivery/outcomes.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import { Tmux } from '../../src/system/tmux/tmux.ts';
import { startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';

test('a send drops what was closed over 30 days ago, and never an open message or one with an alarm', async () => {
  const fleet = await startFleet();
  const [, reader] = [await fleet.standIn('idle', 'claude'), await fleet.standIn('reader', 'claude')];
  await reader.scroll();
  const open = await send(fleet, 'reader', 'shared text');
  const ids = {};
  for (const text of ['old', 'shared text', 'alarmed', 'recent'])
    ids[text] = (await send(fleet, 'idle', text, '--wait', '20s')).id;
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  const age = (id, days) =>
    ledger.db.run('UPDATE messages SET updatedAt = ? WHERE id = ?', Date.now() - days * 86_400_000, id);
  for (const id of [open.id, ids.old, ids['shared text'], ids.alarmed]) age(id, 31);
  age(ids.recent, 29);
  ledger.alarms.raise({ id: ids.alarmed, cause: 'overdue', to: 'idle', detail: '', at: 0 });

  const last = await send(fleet, 'idle', 'today');

  expect(ledger.messages.log({}).map(({ id }) => id)).toEqual([open.id, ids.alarmed, ids.recent, last.id]);
  // A message that is kept has its answer too, once a later send has seen its turn end.
  const butAnswers =
    'SELECT text FROM texts WHERE NOT EXISTS (SELECT 1 FROM messages WHERE answer = texts.digest) ORDER BY text';
  expect(ledger.db.all(butAnswers).map(({ text }) => text)).toEqual([
    'alarmed',
    'recent',
    'shared text',
    'today',
  ]);
  expect(ledger.messages.timeline(ids.old)).toEqual([]);
});

test('a cancelled message loses its alarm, and a courier drops it in time with no send', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('reader', 'claude')).scroll();
  const { id } = await send(fleet, 'reader', 'by six', '--deadline', '1ms');
  const alarms = async () => (await fleet.readback(['alarms', '--json'])).json;
  expect(await alarms()).toMatchObject([{ id, cause: 'deadline' }]);
  await fleet.readback(['cancel', id]);
  expect(await alarms()).toEqual([]);

  const { db, messages } = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => db.close());
  db.run('UPDATE messages SET updatedAt = ?', Date.now() - 31 * 86_400_000);
  fleet.spawn(['courier']);
  await expect.poll(() => messages.find(id)).toBeUndefined();
});

test('the alarms of expired mail are not looked up in every round', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('reader', 'claude')).scroll();
  await send(fleet, 'reader', 'long ago');
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  ledger.db.run('UPDATE messages SET createdAt = ?', Date.now() - 2 * 86_400_000);
  const raiser = new AlarmRaiser({ notify: [] }, ledger, new Tmux({ socketPath: fleet.socket }));
  const round = async () => [(await raiser.raiseDue()).length, needsCourier(ledger, ledger.messages.open())];
  expect([await round(), await round()]).toEqual([
    [2, false],
    [0, false],
  ]);

  const queries = vi.spyOn(ledger.db, 'all');
  await round();
  expect(queries.mock.calls.filter(([, ...values]) => values.length > 0)).toEqual([]);
});

test('an answer is dropped with its message, unless a newer message has the same one', async () => {
  const fleet = await startFleet();
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  const turns = [
    ['a', 'only old', 31],
    ['b', 'shared', 31],
    ['c', 'shared', 1],
  ];
  for (const [name, text, days] of turns) {
    await fleet.standIn(name, 'claude', { faults: { holdTurns: true } });
    const { id } = await send(fleet, name, 'brief');
    const turn = { outcome: 'answered', detail: null, since: null, answer: { text, source: 'screen' } };
    recordTurn(ledger, id, turn, Date.now() - days * 86_400_000);
  }
  ledger.tidy();
  expect(ledger.db.all('SELECT text FROM texts ORDER BY text')).toEqual([
    { text: 'brief' },
    { text: 'shared' },
  ]);
});

test('words that an answer replaces are dropped, unless the own turn of other work still has them', async () => {
  const fleet = await startFleet();
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  const ids = [];
  for (const [name, ...flags] of [['plain'], ['checked', '--check', 'false']]) {
    await fleet.standIn(name, 'claude', { faults: { holdTurns: true } });
    ids.push((await send(fleet, name, 'brief', ...flags)).id);
  }
  const [plain, checked] = ids;
  const say = (id, text, turn) =>
    recordTurn(
      ledger,
      id,
      { detail: null, since: null, answer: { text, source: 'screen' }, ...turn },
      Date.now(),
    );
  const stalled = { outcome: 'working', waitsFor: 'background', stall: 'background' };
  const texts = () => ledger.db.all('SELECT text FROM texts ORDER BY text').map(({ text }) => text);

  say(plain, 'so far', stalled);
  say(checked, 'so far', stalled);
  expect(texts()).toEqual(['brief', 'so far']);
  say(plain, 'done', { outcome: 'answered' });
  expect(texts()).toEqual(['brief', 'done', 'so far']);
  say(checked, 'done', { outcome: 'answered' });
  expect(texts()).toEqual(['brief', 'done']);
});
