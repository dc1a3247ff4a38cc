import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PROTOCOL } from '../../src/machines/protocol.ts';
import { startFleet } from '../rig/fleet.ts';
import { receipt, send } from '../rig/mail.ts';
import { lacksSshd, startHosts } from './sshd.ts';

/** A host whose readback can be swapped for one that prints given lines, and keeps what it is told. */
async function start() {
  const hostDist = mkdtempSync(join(tmpdir(), 'readback-host-'));
  onTestFinished(() => rmSync(hostDist, { recursive: true }));
  const hosts = await startHosts({ hostDist, shared: true });
  const [program, heard] = ['readback.js', 'heard'].map((name) => join(hostDist, name));
  writeFileSync(heard, '');
  const upgrade = () =>
    writeFileSync(program, `require(${JSON.stringify(join(hosts.there.dist, 'readback.js'))});`);
  const pretend = (...lines: object[]) =>
    writeFileSync(
      program,
      `for (const line of ${JSON.stringify(lines)}) console.log(JSON.stringify(line));
       process.stdin.on('data', (data) => require('node:fs').appendFileSync(${JSON.stringify(heard)}, data));`,
    );
  upgrade();
  return { ...hosts, upgrade, pretend, heard: () => readFileSync(heard, 'utf8') };
}

describe.skipIf(lacksSshd)('a host with another readback', () => {
  test.each([
    [{ error: 'usage', detail: 'There is no command "rpc".' }, 'host-too-old', 'Upgrade it on build1.'],
    [{ protocol: PROTOCOL + 1 }, 'host-too-new', 'Upgrade it on this machine.'],
  ])(
    'that opens with %j is told nothing, and open mail waits for the upgrade',
    async (line, error, remedy) => {
      const { here, there, relay, upgrade, pretend, heard } = await start();
      const web = await there.standIn('web', 'claude');
      relay.set('down');
      const { id } = await send(here, 'build1:web', 'Waits');
      pretend(line);
      relay.set('up');

      const detail = expect.stringContaining(remedy);
      expect(await send(here, 'build1:web', 'Refused')).toMatchObject({ exitCode: 2, error, detail });
      expect((await here.readback(['peek', 'build1:web', '--json'])).json).toMatchObject([{ error, detail }]);
      expect((await here.readback(['ls', '--json'])).json).toMatchObject([{ unreachable: detail }]);
      expect((await here.readback(['log', '--json'])).json).toMatchObject([
        { id, status: 'inbox', reason: 'unreachable', typed: false, detail },
      ]);
      expect(heard()).toBe('');

      upgrade();
      expect(await receipt(here, id, '--wait', '30s')).toMatchObject({ status: 'delivered' });
      expect(web.received()).toEqual(['Waits']);
    },
  );

  test('whose answer is malformed gives an error', async () => {
    const { here, pretend } = await start();
    pretend({ protocol: PROTOCOL }, { answer: [{ agent: 7 }] });
    expect(await here.readback(['peek', 'build1:web', '--json'])).toMatchObject({
      exitCode: 1,
      json: [{ error: 'unreachable', detail: expect.stringContaining('not understood') }],
    });
  });
});

test('a laptop from before rpc is told to upgrade, and nothing is recorded', async () => {
  const fleet = await startFleet();
  const web = await fleet.standIn('web', 'claude');
  const sent = await fleet.readback(['--local', '--json', 'send', '--forwarded=abc', '--', 'web', 'Hello']);
  expect(sent).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('on the calling machine'),
  });
  expect((await fleet.readback(['--local', '--json', '--features'])).json).toMatchObject([
    { error: 'host-too-new' },
  ]);
  expect((await fleet.readback(['log', '--json'])).json).toEqual([]);
  expect(web.bytes()).toBe('');
  expect((await fleet.readback(['--json', 'send', '--agent=web', 'Hello'])).json).toMatchObject([
    { error: 'usage' },
  ]);
});
