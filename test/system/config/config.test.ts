import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseConfig } from '../../../src/system/config/schema.ts';
import { startFleet } from '../../rig/fleet.ts';
import { send } from '../../rig/mail.ts';
import { KINDS } from '../../rig/profiles.ts';

test.each([
  ['if_bussy = "queue"', /if_bussy/],
  ['if_busy = "wait"', /if_busy: .*"queue"/],
  ['[agents.clod]\nif_busy = "queue"', /clod/],
  ['[webhook]\nurl = "https://ntfy.sh/x"\non_alarm = "true"', /on_alarm goes at the top/],
  ['\nif_busy = queue', /line 2/],
])('a mistake is named: %j', (toml, cause) => {
  expect(() => parseConfig(toml, 'config.toml', KINDS)).toThrow(cause);
});

test('a config saved on Windows applies, and a broken one blocks everything but a read', async () => {
  const fleet = await startFleet();
  const folder = join(fleet.env.HOME, '.config/readback');
  mkdirSync(folder, { recursive: true });
  const toml = '\ufeffif_busy = "queue"\r\n[agents.claude]\r\nif_busy = "inbox"\r\n';
  writeFileSync(join(folder, 'config.toml'), Buffer.from(toml, 'utf16le'));
  for (const kind of ['claude', 'grok']) await (await fleet.standIn(kind, kind)).holdTurn();

  expect(await send(fleet, 'grok', 'queued by the config')).toMatchObject({ status: 'pending' });
  const held = await send(fleet, 'claude', 'held by the config');
  expect(held).toMatchObject({ status: 'inbox', reason: 'busy' });

  writeFileSync(join(folder, 'config.toml'), 'if_busy = ');
  expect(await send(fleet, 'claude', 'refused')).toMatchObject({ exitCode: 2, error: 'bad-config' });
  expect(await fleet.readback(['read', held.id])).toMatchObject({
    exitCode: 0,
    stdout: 'held by the config',
  });
});
