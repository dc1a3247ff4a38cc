import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { realAgent } from './agents.ts';
import { attend } from './attend.ts';
import { expectDelivery, expectInbox } from './expect.ts';
import { HEAVY_SET_UPS } from './heavy/set-ups.ts';
import { launch } from './launch.ts';
import { sendingTo } from './sending.ts';
import { shareSession } from './session.ts';
import { writeFiles } from './settings.ts';

const LONG_JOB = `#!/bin/sh
touch job-started
until [ -e job-may-end ]; do sleep 0.1; done
echo The job ran to its end
`;

describe.each(HEAVY_SET_UPS)('$kind $title', ({ kind, shellTool, ...options }) => {
  const usual = realAgent(kind);
  const agent = { ...usual, shellTool: shellTool ?? usual.shellTool };
  const borrow = shareSession(agent, options);

  test('a line arrives once', async () => {
    await expectDelivery(await borrow(), 'Update the changelog for the parser');
  });

  test('a long brief arrives once, and whole', async () => {
    const steps = Array.from({ length: 40 }, (_, n) => `Step ${n + 1}: check module ${n + 101} and report`);
    await expectDelivery(await borrow(), steps.join('\n'));
  });

  test('a send while a tool runs leaves it running in front, and arrives once', async () => {
    const session = await borrow();
    const { model, pane } = session;
    const text = 'When the job is done, file your report';
    await writeFiles(pane.cwd, { 'job.sh': LONG_JOB });
    model.plan('./job.sh');
    await session.prompt('RUNTHIS job');
    await expect.poll(() => existsSync(join(pane.cwd, 'job-started'))).toBe(true);
    await session.becomes('busy');

    const sent = await session.send(text, '--if-busy', 'queue');
    expect(sent.status, JSON.stringify(sent)).not.toBe('delivered');
    expect([model.toolResults(), model.copiesOf(text)]).toEqual([0, 0]);

    const watching = sent.status === 'pending' ? session.receipt(sent.id, '--wait', '2m') : null;
    await writeFile(join(pane.cwd, 'job-may-end'), '');
    await expect.poll(() => model.toolOutputs[0]).toContain('The job ran to its end');
    // Where no key is safe while a tool runs, the message waits in the inbox. If the agent drew the tool only
    // after the paste, the text waits in the box too.
    if (!watching) {
      await session.becomes(sent.status === 'inbox' && sent.typed ? 'draft' : 'idle');
      await session.fleet.readback(['retry', sent.id]);
    }
    const settled = await (watching ?? session.receipt(sent.id, '--wait', '2m'));
    expect(settled, JSON.stringify(settled)).toMatchObject({ status: 'delivered' });
    await expect.poll(() => model.copiesOf(text)).toBeGreaterThan(0);
    await session.finishesTurn();
    expect(model.copiesOf(text)).toBe(1);
  });

  test('a half-written line is left alone', async () => {
    const session = await borrow();
    await session.pane.type('wait, first let me');
    await session.pane.shows('wait, first let me');
    await expectInbox(session, 'Sent over a draft');
    await expect.poll(session.reading).toMatchObject({ state: 'draft', draft: 'wait, first let me' });
    await session.pane.press('C-u');
  });

  test('a second one in the same home and folder gets its own message', async () => {
    const { fleet, pane } = await borrow({ spoils: true });
    const second = await launch(fleet, agent, { ...options, name: 'second', beside: pane });
    onTestFinished(second.model.close);
    await attend(agent, second).becomes('idle');
    const text = 'Review what your neighbour wrote';
    const sent = await sendingTo(fleet, agent, second).send(text);
    expect(sent, JSON.stringify(sent)).toMatchObject({ status: 'delivered' });
    await expect.poll(() => second.model.copiesOf(text)).toBe(1);
    await second.shows(text);
    expect(await pane.screen()).not.toContain(text);
  });
});
