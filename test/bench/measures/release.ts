import { setTimeout as pause } from 'node:timers/promises';
import buildReleases from '../../release/build.ts';
import { RELEASES } from '../../release/releases.ts';
import { type Fleet, withBuild } from '../../rig/fleet.ts';
import { openDeck } from '../deck-driver.ts';
import { benchFleet } from '../fleets.ts';
import { paintedFleet, stream } from '../painted.ts';
import { ratio } from '../row.ts';
import { cursors, succeed, verifiedSend } from '../sending.ts';
import { interleaved, timed } from '../timing.ts';
import { MANY, STREAMING } from './deck.ts';

const LATEST = RELEASES.at(-1);
const SLOWEST = 1.25;

/** The same panes under the latest release. It gets a ledger and a cache of its own, in its own formats. */
function underRelease(fleet: Fleet): Fleet {
  const env = { READBACK_HOME: `${fleet.dir}/released`, XDG_CACHE_HOME: `${fleet.dir}/released-cache` };
  const released = withBuild(fleet, LATEST.dist);
  return {
    ...released,
    env: { ...fleet.env, ...env },
    readback: (args, options) => released.readback(args, { ...options, env }),
  };
}

export async function* release() {
  await buildReleases();
  const against = (what: string, costs) =>
    ratio(`${what}, against version ${LATEST.version}`, costs, SLOWEST);

  const fleet = await benchFleet();
  const agent = await cursors(fleet, ['mgr']);
  const both = [fleet, underRelease(fleet)];
  yield against('send', await interleaved(21, ...both.map((each) => verifiedSend(each, 'mgr', agent))));
  yield against('ls', await interleaved(21, ...both.map((each) => () => timed(() => succeed(each, ['ls'])))));

  const painted = await paintedFleet(MANY);
  stream(painted.panes.slice(0, STREAMING));
  const decks = [await openDeck(painted.fleet), await openDeck(underRelease(painted.fleet))];
  const keys = decks.map((deck) => () => pause(Math.random() * 100).then(() => deck.move(STREAMING)));
  yield against('key to paint', await interleaved(101, ...keys));
}
