import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { receipt, receiptFrom, send } from '../rig/mail.ts';
import { lacksSshd, startHosts } from './sshd.ts';

test.skipIf(lacksSshd)('a host runs the check and the recovery, and its follow-ups show here', async () => {
  const { here, there } = await startHosts({ shared: true });
  const turns = [{ ends: 'hang' }, { reply: 'All green.' }, { reply: 'Mended.', appends: { mended: 'yes' } }];
  const web = await there.standIn('web', 'claude', { turns });
  there.spawn(['courier']);
  writeFileSync(join(here.dir, 'mended'), 'only here');

  const { id } = await send(here, 'build1:web', 'Mend the cart', '--check', 'test -f mended', '--recover');
  const next = await send(here, 'build1:web', 'Old words', '--after', id);
  expect(await receiptFrom(here, ['edit', next.id, 'New words'])).toMatchObject({
    exitCode: 0,
    preview: 'New words',
  });
  expect(await receiptFrom(here, ['interrupt', 'build1:web'])).toMatchObject({ exitCode: 0 });
  const resumed = await receiptFrom(here, ['resume', id]);
  expect(resumed).toMatchObject({ exitCode: 0, continues: id, host: 'build1' });

  const reply = await receiptFrom(here, ['reply', id, '--wait', '60s']);
  expect(reply).toMatchObject({
    exitCode: 0,
    answer: 'Mended.',
    followUps: [resumed.id, expect.any(String)],
  });
  expect(await receipt(here, reply.followUps[1])).toMatchObject({
    status: 'delivered',
    continues: id,
    from: 'readback',
  });
  await expect
    .poll(web.received)
    .toEqual([
      'Mend the cart',
      expect.stringContaining('Mend the cart'),
      expect.stringContaining('exited 1'),
      'New words',
    ]);
});

test.skipIf(lacksSshd)(
  "the report's remedies mend a host's stopped agent, and a check that cannot run",
  async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = there.unstartedStandIn('claude', { turns: [{ ends: 'hang' }] });
    const remedy = async () => (await here.readback(['report', '--json'])).json[0].remedy;
    await here.readback(['start', 'build1:web', '--cwd', web.folder, '--', ...web.argv]);
    const { id } = await send(here, 'build1:web', 'Mend the cart', '--check', 'npm-tset');
    await here.readback(['stop', 'build1:web', '--force']);
    expect(await remedy()).toBe(`readback restart build1:web; readback resume ${id}`);

    await here.readback(['restart', 'build1:web']);
    await here.readback(['resume', id]);
    await web.finishTurn();
    // With no courier there, only the look at the first message can find the end of its follow-up.
    await expect.poll(() => receipt(here, id)).toMatchObject({ waitsFor: 'check' });
    there.spawn(['courier']);
    await expect.poll(remedy).toBe(`readback edit ${id} --check COMMAND`);

    expect(await receiptFrom(here, ['edit', id, '--check', 'true'])).toMatchObject({
      exitCode: 0,
      check: 'true',
    });
    expect(await receiptFrom(here, ['reply', id, '--wait', '60s'])).toMatchObject({ exitCode: 0 });
    expect(web.received()).toHaveLength(2);
  },
);

test.skipIf(lacksSshd)(
  "the report has the line that resumes a host's agent that a person started",
  async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude', { turns: [{ ends: 'crash' }] });
    await here.readback(['ask', 'build1:web', 'Mend the cart']);

    const line = `cd ${web.folder} && claude --resume ${web.events('session')[0].text}`;
    expect((await here.readback(['report'])).stdout).toContain(`  build1:web  ${line}\n`);
  },
);
