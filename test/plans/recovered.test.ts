import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../src/system/processes/processes.ts';
import { startConsumer } from '../library/consumer.ts';
import { startFleet } from '../rig/fleet.ts';
import { startRecovery } from '../rig/recovery.ts';
import { until } from '../rig/until.ts';

const BRIEF = 'Add pagination';
const DONE = { reply: 'It is done.' };
const OUTAGE = { error: '529 Overloaded' };
const withBrief = (words: string) => expect.stringMatching(new RegExp(`${words}.*\\n${BRIEF}$`, 's'));

test('each fault that can pass is mended once, though the courier is killed', async () => {
  const { fleet, json, record, stored, killCourier, skipWait, alarms } =
    await startRecovery('stall_after = "3s"');
  const rows = {
    outage: [[OUTAGE], [withBrief('provider')]],
    limit: [[{ limit: { resetsInMs: 60_000 } }], [withBrief('usage limit')]],
    cut: [[{ ends: 'cut', reply: 'So far.' }], [expect.stringContaining('cut short')]],
    empty: [[{ ends: 'empty' }], [withBrief('empty')]],
    question: [[{ reply: 'Shall I go on?' }], [expect.stringContaining('nobody is here')]],
    context: [[{ ends: 'context' }], [withBrief('full context')]],
    hang: [[{ ends: 'hang' }], [withBrief('interrupted')]],
  };
  const agents = await Promise.all(
    Object.entries(rows).map(([name, [turns]]) => fleet.standIn(name, 'claude', { turns: [...turns, DONE] })),
  );
  const { json: sent } = await fleet.readback([
    'send',
    Object.keys(rows).join(),
    BRIEF,
    '--recover',
    '--json',
  ]);
  const ids = Object.fromEntries(sent.map(({ to, id }) => [to, id]));
  const other = await json('send', 'outage', 'Other mail', '--at', '3s');

  await until('a first follow-up', () => sent.some(({ id }) => record(id).options.followUps));
  await killCourier();
  for (const name of ['cut', 'empty', 'question', 'context', 'hang'])
    await stored(ids[name]).toMatchObject({ outcome: 'answered' });
  expect(record(ids.outage)).toMatchObject({ outcome: 'working', waitsFor: 'recovery' });
  expect(record(ids.limit)).toMatchObject({ outcome: 'blocked', waitsFor: 'usage-limit' });
  await skipWait(ids.limit);
  await killCourier();
  for (const id of [ids.outage, ids.limit, other.id]) await stored(id).toMatchObject({ outcome: 'answered' });

  expect(agents.map((agent) => agent.received())).toEqual(
    Object.entries(rows).map(([name, [, heard]]) => [
      BRIEF,
      ...heard,
      ...(name === 'outage' ? ['Other mail'] : []),
    ]),
  );
  expect(agents[5].events('slash-command')).toHaveLength(1);
  const reply = await json('reply', ids.cut);
  expect(reply).toMatchObject({ exitCode: 0, answer: 'So far.\n\nIt is done.' });
  expect(await json('receipt', reply.followUps[0])).toMatchObject({
    status: 'delivered',
    continues: ids.cut,
  });
  expect(await alarms()).toEqual([]);
}, 180_000);

test('a check holds what waits for the work, runs again after its courier dies, and is followed up', async () => {
  const { fleet, json, record, stored, killCourier } = await startRecovery();
  const turns = [{ reply: 'All green.' }, { reply: 'Mended.', appends: { mended: 'yes' } }];
  const [api, docs] = await Promise.all([
    fleet.standIn('api', 'claude', { turns }),
    fleet.standIn('docs', 'claude'),
  ]);
  const file = (name: string) => join(api.folder, name);
  const check =
    'echo $$ "$(cat)" >> runs; until [ -f go ]; do sleep 0.1; done; echo 3 tests fail; [ -f mended ]';
  const runs = () => (existsSync(file('runs')) ? readFileSync(file('runs'), 'utf8').trim().split('\n') : []);
  const { id } = await json('send', 'api', BRIEF, '--check', check, '--recover');
  const next = await json('send', 'docs', 'Document it', '--after', id);

  await expect.poll(runs).toHaveLength(1);
  expect(await json('reply', id)).toMatchObject({ exitCode: 3, waitsFor: 'check', answer: null });
  await killCourier();
  await expect.poll(runs).toHaveLength(2);
  expect(isRunning(Number.parseInt(runs()[0], 10))).toBe(false);
  expect([record(id).outcome, docs.received()]).toEqual(['working', []]);

  writeFileSync(file('go'), '');
  await stored(next.id).toMatchObject({ status: 'delivered' });
  expect(runs().map((line) => line.replace(/^\d+ /, ''))).toEqual(['All green.', 'All green.', 'Mended.']);
  expect(api.received()).toEqual([BRIEF, expect.stringMatching(/exited 1.*\n3 tests fail$/s)]);
  expect(await json('reply', id)).toMatchObject({ exitCode: 0, answer: 'Mended.' });
});

test("a draft and a pause hold a follow-up, and a cancel or a person's prompt ends the recovery", async () => {
  const { fleet, json, readback, stored, skipWait, alarms } = await startRecovery('recover = true');
  const names = ['drafts', 'prompted', 'withdrawn'];
  const [drafts, prompted, withdrawn] = await Promise.all(
    names.map((name) => fleet.standIn(name, 'claude', { turns: [OUTAGE, DONE] })),
  );
  const ids = (await readback('send', names.join(), BRIEF, '--json')).json.map(({ id }) => id);
  for (const id of ids) await stored(id).toMatchObject({ waitsFor: 'recovery' });

  await Promise.all([drafts.draft('Half a thought'), prompted.type(`${BRIEF}\r`), readback('pause')]);
  expect(await json('cancel', ids[2])).toMatchObject({
    exitCode: 0,
    outcome: 'failed',
    failure: 'transient',
  });
  await stored(ids[1]).toMatchObject({ outcome: 'failed', outcomeDetail: expect.stringContaining('prompt') });
  await skipWait(ids[0]);
  await stored(ids[0]).toMatchObject({ waitsFor: 'recovery', resumesAt: null, options: { recover: true } });
  expect((await readback('report')).stdout).toContain('readback unpause');
  expect(await json('receipt', ids[0])).toMatchObject({ followUps: [] });

  await readback('unpause');
  const followUp = await until('the follow-up', async () => (await json('receipt', ids[0])).followUps[0]);
  await stored(followUp).toMatchObject({ status: 'inbox', reason: 'draft', paste: null });
  await drafts.wipe();
  await stored(ids[0]).toMatchObject({ outcome: 'answered' });
  expect([drafts, prompted, withdrawn].map((agent) => agent.received())).toEqual([
    [BRIEF, withBrief('provider')],
    [BRIEF, BRIEF],
    [BRIEF],
  ]);
  expect((await alarms()).sort()).toEqual([`failed ${ids[1]}`, `failed ${ids[2]}`].sort());
});

test('interrupt stops a turn, edit changes what waits for it, and resume sees both through', async () => {
  const { fleet, json, stored } = await startRecovery();
  const api = await fleet.standIn('api', 'claude', { turns: [{ ends: 'hang' }, DONE] });
  expect(await json('interrupt', 'api')).toMatchObject({ exitCode: 2, error: 'not-working' });
  expect(api.bytes()).toBe('');
  const { id } = await json('send', 'api', BRIEF);
  const next = await json('send', 'api', 'Old words', '--after', id);
  expect(await json('resume', id)).toMatchObject({ exitCode: 2, error: 'cannot-resume' });

  expect(await json('interrupt', 'api')).toMatchObject({ exitCode: 0, name: 'api' });
  await stored(next.id).toMatchObject({ reason: 'held' });
  expect(await json('retry', id)).toMatchObject({
    exitCode: 2,
    detail: expect.stringContaining(`resume ${id}`),
  });
  expect(await json('edit', id, 'Too late')).toMatchObject({ exitCode: 2, error: 'cannot-edit' });
  expect(await json('edit', next.id, '/new words')).toMatchObject({ exitCode: 0, id: next.id, after: [id] });

  expect(await json('resume', id, 'Use a cursor.')).toMatchObject({ exitCode: 0, continues: id });
  await stored(next.id).toMatchObject({ status: 'delivered' });
  expect(api.received()).toEqual([BRIEF, withBrief('^Use a cursor'), 'Note: /new words']);
  expect(await json('reply', id)).toMatchObject({ exitCode: 0, answer: DONE.reply });
});

test('an agent is refused a check, and nothing is typed after --until', async () => {
  const { fleet, json, stored, alarms } = await startRecovery();
  const api = await fleet.standIn('api', 'claude');
  await api.draft('Half a thought');
  const { id } = await json('send', 'api', BRIEF, '--until', '3s');
  // Discovery takes a script of this name for an agent.
  const script = join(fleet.dir, 'claude');
  writeFileSync(
    script,
    `require('child_process').fork(process.argv[2], process.argv.slice(3)); process.stdin.resume();`,
  );
  const send = [join(fleet.dist, 'readback.js'), 'send', 'api', BRIEF, '--check', 'true'];
  await (await fleet.open('lead', [process.execPath, script, ...send], { width: 200 })).shows('trust_agents');

  await expect.poll(alarms).toEqual([`expired ${id}`]);
  await api.wipe();
  const later = await json('send', 'api', 'Later');
  await stored(later.id).toMatchObject({ status: 'delivered' });
  expect(api.received()).toEqual(['Later']);
});

test('edit takes a text from $EDITOR, or new times, and prints a text that came too late', async () => {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'claude');
  const [{ id, at }] = (await fleet.readback(['send', 'api', BRIEF, '--at', '1h', '--json'])).json;
  const edit = (...args: string[]) => fleet.readback(['edit', id, ...args, '--json']);
  const editWith = (VISUAL: string) => fleet.readback(['edit', id], { env: { VISUAL } });
  const append = 'echo " to orders" >>';

  const [later] = (await edit('--at', '2h', '--due', '3h')).json;
  expect([later.at > at, later.due > later.at]).toEqual([true, true]);
  expect(await edit('--at', '4h')).toMatchObject({ exitCode: 2, json: [{ error: 'usage' }] });
  expect(await editWith(append)).toMatchObject({ exitCode: 0 });

  const retry = `'${process.execPath}' '${join(fleet.dist, 'readback.js')}' retry ${id}`;
  expect(await editWith(`${retry}; ${append}`)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`${BRIEF} to orders to orders`),
  });
  expect(api.received()).toEqual([`${BRIEF} to orders`]);
});

test('a check that passes answers work whose shell has stalled in the background', async () => {
  const { fleet, json, stored } = await startRecovery('stall_after = "2s"');
  const background = { command: 'sleep 999', report: 'Never.' };
  const api = await fleet.standIn('api', 'claude', { turns: [{ reply: 'It serves.', background }] });
  const { id } = await json('send', 'api', BRIEF, '--check', 'cat > checked', '--recover');

  await stored(id).toMatchObject({ outcome: 'answered' });
  expect(await json('reply', id)).toMatchObject({ exitCode: 0, answer: 'It serves.' });
  expect(readFileSync(join(api.folder, 'checked'), 'utf8')).toBe('It serves.');
  expect(api.received()).toEqual([BRIEF]);
});

test('a program interrupts, pauses, edits and resumes', async () => {
  const { fleet, stored } = await startRecovery();
  const [api, { evaluate }] = await Promise.all([
    fleet.standIn('api', 'claude', { turns: [{ ends: 'hang' }, DONE] }),
    startConsumer(fleet),
  ]);
  const { id, next } = await evaluate(
    `const [{ id }] = await readback.send('api', '${BRIEF}');
     const [next] = await readback.send('api', 'Old words', { after: [id] });
     await readback.interrupt('api');
     await readback.pause();
     return { id, next: await readback.edit(next.id, 'New words') };`,
  );
  await stored(id).toMatchObject({ outcome: 'interrupted' });
  expect(await evaluate(`return readback.resume('${id}');`)).toMatchObject({ continues: id });
  await stored(id).toMatchObject({ outcome: 'answered' });
  expect(api.received()).toEqual([BRIEF, withBrief('stopped')]);

  await evaluate('await readback.unpause(); return null;');
  await stored(next.id).toMatchObject({ status: 'delivered' });
  expect(api.received().at(-1)).toBe('New words');
});
