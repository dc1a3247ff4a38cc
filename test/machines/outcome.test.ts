import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDeck } from '../deck/driver.ts';
import { connect } from '../mcp/client.ts';
import { receipt, receiptFrom, send } from '../rig/mail.ts';
import { lacksSshd, startHosts } from './sshd.ts';

const WITH_COURIER = { env: { READBACK_COURIER: undefined } };
const HELD = { faults: { holdTurns: true } } as const;

describe.skipIf(lacksSshd)('a turn on a host', () => {
  test("that fails shows in MCP's receipt, and unasked in the deck", async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude', { ...HELD, reply: 'The card had expired' });
    const { call } = await connect(here);
    const { id, outcome } = await send(here, 'build1:web', 'First');
    expect(outcome).toBe('working');

    await web.failTurn('400 Bad request');
    await expect
      .poll(async () => (await call('receipt', { id })).data)
      .toMatchObject({
        summary: expect.stringMatching(/Delivered to build1:web, but its turn FAILED: .*Bad request/),
        status: 'delivered',
        outcome: 'failed',
      });

    const deck = await openDeck(here);
    await send(here, 'build1:web', 'Second');
    await web.failTurn('402 Out of credit');
    await deck.shows(/delivered · failed.*Second/);
    await deck.shows(/Second → API Error: 402 Out of credit/);

    await deck.press('v');
    await deck.shows(/Conversation with build1:web.*First.*Bad request.*Second.*Out of credit/s);
    await web.holdTurn('Why did it fail?');
    await web.finishTurn();
    await deck.shows(/Second.*typed in the pane.*The card had expired/s);
  });

  test('leaves its answer here, where it can be read with the host down', async () => {
    const { here, there, relay } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude', { reply: 'The cart is mended' });
    const asked = await receiptFrom(here, ['ask', 'build1:web', 'Mend the cart']);
    expect(asked).toMatchObject({ exitCode: 0, outcome: 'answered', answer: 'The cart is mended' });
    const [{ outcomeAt }] = (await there.readback(['log', '--json'])).json;
    expect(Math.abs(asked.outcomeAt - outcomeAt)).toBeLessThan(10_000);
    expect(web.received()).toEqual(['Mend the cart']);

    relay.set('down');
    expect(await here.readback(['reply', asked.id])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('The cart is mended'),
    });
    expect((await here.readback(['log', '--grep', 'is mended', '--json'])).json).toMatchObject([
      { id: asked.id },
    ]);
    expect((await here.readback(['report'])).stdout).toContain('The cart is mended');
  });

  test('raises each alarm once with no deck open, and the courier leaves when the last one ends', async () => {
    const { here, there } = await startHosts({ shared: true });
    const [web, api] = await Promise.all(['web', 'api'].map((name) => there.standIn(name, 'claude', HELD)));
    const config = join(here.env.HOME, '.config/readback/config.toml');
    const notices = join(here.dir, 'notices');
    writeFileSync(notices, '');
    const settings = `notify_after = "1s"\non_alarm = ${JSON.stringify(`{ cat; echo; } >> ${notices}`)}\n`;
    writeFileSync(config, settings + readFileSync(config, 'utf8'));
    const raised = () =>
      readFileSync(notices, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
        .map(({ id, cause }) => `${id} ${cause}`)
        .sort();
    const post = async (...args: string[]) =>
      (await here.readback(['send', ...args, '--json'], WITH_COURIER)).json[0].id;

    const fails = await post('build1:web', 'Fail');
    const follows = await post('build1:web', 'Follow', '--after', fails);
    const stops = await post('build1:api', 'Stop', '--due', '1s');
    await Promise.all([web.failTurn(), api.openDialog('npm publish')]);
    const expected = [`${fails} failed`, `${follows} held`, `${stops} blocked`, `${stops} due`].sort();
    await expect.poll(raised, { timeout: 60_000 }).toEqual(expected);

    await here.readback(['cancel', follows]);
    await api.closeDialog();
    await api.answer('Published');
    await expect.poll(here.couriers, { timeout: 60_000 }).toEqual([]);
    expect(raised()).toEqual(expected);
    expect(await receipt(here, stops)).toMatchObject({ outcome: 'answered' });
    expect(web.received()).toEqual(['Fail']);
  }, 180_000);

  test('that was answered in time raises no alarm on a laptop that slept past its due time', async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude', HELD);
    const { id, due } = await send(here, 'build1:web', 'Be quick', '--due', '25s');
    await web.answer('Done');
    const [onHost] = (await there.readback(['log', '--json'])).json;
    expect((await receiptFrom(there, ['reply', onHost.id, '--wait', '20s'])).outcomeAt).toBeLessThan(due);
    await expect.poll(Date.now).toBeGreaterThan(due);

    await here.standIn('local', 'claude');
    await here.readback(['send', 'local', 'Good morning'], WITH_COURIER);
    await expect.poll(here.couriers).toEqual([]);

    expect((await here.readback(['alarms', '--json'])).json).toEqual([]);
    expect(await receipt(here, id)).toMatchObject({ outcome: 'answered' });
  });
});
