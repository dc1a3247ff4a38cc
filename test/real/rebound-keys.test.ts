import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { realAgent } from './agents.ts';
import { openSession } from './open-session.ts';

const REBOUND = {
  'tui.input.submit': 'ctrl+s',
  'tui.input.newLine': 'enter',
  'app.message.followUp': 'ctrl+q',
};

test('pi with its keys rebound gets messages by the keys in the config', async () => {
  const { fleet, model, send, receipt, close } = await openSession(realAgent('pi'), {
    files: { '.pi/agent/keybindings.json': REBOUND },
  });
  onTestFinished(close);
  const folder = join(fleet.env.HOME, '.config/readback');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'config.toml'), '[agents.pi]\nsubmit_key = "Ctrl-S"\nqueue_key = "Ctrl-Q"');

  expect(await send('HOLDOPEN the first')).toMatchObject({ status: 'delivered' });
  await expect.poll(() => model.copiesOf('HOLDOPEN the first')).toBe(1);
  const queued = await send('the second');
  expect(queued).toMatchObject({ status: 'pending' });
  model.release();
  expect(await receipt(queued.id, '--wait', '1m')).toMatchObject({ status: 'delivered' });
  await expect.poll(() => model.copiesOf('the second')).toBe(1);
});
