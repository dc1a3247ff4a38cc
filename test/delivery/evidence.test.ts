import { expect, onTestFinished, test } from 'vitest';
import { observe } from '../../src/delivery/evidence.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import { createContext } from '../../src/machines/context.ts';
import { startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import { builtIn } from '../rig/profiles.ts';

const [FIRST, SECOND] = ['First, rebase the branch', 'Second, tag the release'];

/** Two really queued messages, and a process that is then shown made-up looks. */
async function twoQueued() {
  const fleet = await startFleet();
  await (await fleet.standIn('mgr', 'claude')).holdTurn();
  const sent = [await send(fleet, 'mgr', FIRST), await send(fleet, 'mgr', SECOND)];
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  const { sender } = createContext(
    { socketPath: fleet.socket },
    { config: {}, profiles: builtIn },
    ledger,
  ).server;
  const real = await sender.panes.look({ key: sent[0].agent, pane: sent[0].pane });

  return async function look(afterMs, echoes, queue) {
    const rows = echoes.map((text) => ({ text, opens: 'user' }));
    const reading = { ...real.reading, history: [...real.reading.history, ...rows], queue };
    await observe(sender, real.key, { ...real, tick: real.tick + afterMs, reading });
    return sent.map(({ id }) => ledger.messages.get(id).progress.status);
  };
}

test('a queued message that one look takes for an echo stays pending', async () => {
  const look = await twoQueued();
  await look(0, [], [FIRST, SECOND]);
  expect(await look(200, [FIRST], [SECOND])).toEqual(['pending', 'pending']);
  expect(await look(400, [], [FIRST, SECOND])).toEqual(['pending', 'pending']);
});

test('an echo that first shows as the one before it settles is not lost', async () => {
  const look = await twoQueued();
  await look(0, [], [FIRST, SECOND]);
  await look(200, [FIRST], [SECOND]);
  expect(await look(400, [FIRST, SECOND], [])).toEqual(['delivered', 'pending']);
  expect(await look(600, [FIRST, SECOND], [])).toEqual(['delivered', 'delivered']);
});

test('a process that has only just begun to watch also looks twice', async () => {
  const look = await twoQueued();
  expect(await look(0, [FIRST], [SECOND])).toEqual(['pending', 'pending']);
  expect(await look(200, [FIRST], [SECOND])).toEqual(['delivered', 'pending']);
});
