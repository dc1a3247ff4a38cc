import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect } from 'vitest';
import { type Fleet, withBuild } from '../rig/fleet.ts';
import { brief, receipt, send } from '../rig/mail.ts';
import { type Release, V0_1 } from './releases.ts';
import { startReleasedHost } from './setting.ts';

/** By the name of the agent that each is for. */
export const TEXTS = {
  done: `Déjà vu, 日本語 🙂\n${brief(30)}`,
  away: 'Wait in the inbox',
  busy: 'Wait in the queue',
  stuck: 'Stay in the box',
  slow: 'Echo after the upgrade',
  lossy: 'Say this twice',
  gone: 'Never mind',
  remote: 'Cross when the link returns',
  orphan: 'Outlive the sender',
};

/**
 * Has the release leave a message in each status, for stand-ins that live on. The fleet that is returned runs
 * this build, which has not yet opened the state folder. Once it has, the release may no longer be able to.
 */
export async function leaveMail(from: Release) {
  const { fleet, there, cutLink, mendLink, upgradeHost } = await startReleasedHost(from);
  const release = withBuild(fleet, from.dist);
  const [done, away, busy, stuck, slow, lossy, gone, orphan, remote] = await Promise.all([
    fleet.standIn('first-name', 'claude'),
    fleet.standIn('away', 'claude'),
    fleet.standIn('busy', 'claude'),
    // Since 0.2, a paste that shows only after readback gave up on it counts as a person's draft.
    fleet.standIn('stuck', 'claude', { faults: from === V0_1 ? { pasteLag: 'held' } : { swallowEnters: 3 } }),
    fleet.standIn('slow', 'claude', { faults: { echoLag: 'held' } }),
    fleet.standIn('lossy', 'claude', { faults: { dropSubmitted: 1 } }),
    fleet.standIn('gone', 'claude'),
    fleet.standIn('orphan', 'claude', { faults: { pasteLag: 'held' } }),
    there.standIn('remote', 'claude'),
  ]);
  await release.readback(['name', done.pane, 'done']);
  await release.readback(['ls']);
  await cutLink();
  // Only the stored baseline tells lossy's earlier copy from an echo of the message that it loses.
  await Promise.all([away.scroll(), busy.holdTurn(), gone.exit(), lossy.say(TEXTS.lossy, 'user')]);

  const flags = {
    done: ['--idempotency-key', 'brief-1', '--from', 'ops', '--wait', '1m'],
    away: ['--deadline', '1s'],
    busy: ['--if-busy', 'queue'],
  };
  const ids: Record<string, string> = {};
  const post = async (name: string, target = name) => {
    ids[name] = (await send(release, target, TEXTS[name], ...(flags[name] ?? []))).id;
  };
  // `--wait` makes a courier of its sender, which must not meet the other messages.
  await post('done');
  await release.readback(['wait', 'done']);
  await Promise.all([
    ...['away', 'busy', 'stuck', 'slow', 'lossy', 'gone'].map((name) => post(name)),
    post('remote', 'build1:remote'),
  ]);
  await stuck.catchUp();
  await release.readback(['cancel', ids.gone]);

  const listAlarms = async () => (await release.readback(['alarms', '--json'])).json;
  await expect.poll(listAlarms).toContainEqual(expect.objectContaining({ id: ids.away, cause: 'deadline' }));
  const acknowledged = (await release.readback(['ack', ids.slow, '--json'])).json;
  expect(acknowledged).toMatchObject([{ cause: 'unconfirmed' }]);
  const alarms = await listAlarms();
  const receipts = await Promise.all(Object.values(ids).map((id) => receipt(release, id)));

  // Last, since any command would finish this send.
  const sender = release.spawn(['send', 'orphan', TEXTS.orphan]);
  await expect.poll(orphan.bytes).toContain(TEXTS.orphan);
  sender.kill('SIGKILL');
  await sender;

  const rows = storedMessages(fleet);
  expect(
    Object.fromEntries(rows.map(({ recipient, status, hasBaseline }) => [recipient, [status, hasBaseline]])),
  ).toEqual({
    done: ['delivered', 0],
    away: ['inbox', 0],
    busy: ['pending', 1],
    stuck: ['inbox', 1],
    slow: ['unconfirmed', 1],
    lossy: ['unconfirmed', 1],
    gone: ['cancelled', 0],
    'build1:remote': ['inbox', 0],
    orphan: ['sending', 1],
  });
  ids.orphan = rows.find(({ recipient }) => recipient === 'orphan').id;

  const agents = { done, away, busy, stuck, slow, lossy, orphan, remote };
  return { fleet, mendLink, upgradeHost, agents, ids, receipts, alarms, acknowledged };
}

/** Reads the release's own format, and changes nothing. */
function storedMessages({ env }: Fleet) {
  const ledger = new DatabaseSync(join(env.READBACK_HOME, 'ledger.db'), { readOnly: true });
  try {
    return ledger
      .prepare('SELECT id, recipient, status, watch IS NOT NULL AS hasBaseline FROM messages')
      .all();
  } finally {
    ledger.close();
  }
}
