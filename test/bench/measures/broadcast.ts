import { benchFleet } from '../fleets.ts';
import { ratio } from '../row.ts';
import { cursors, verifiedSend } from '../sending.ts';
import { interleaved } from '../timing.ts';

const AGENTS = 50;

export async function* broadcast() {
  // The one send has a fleet to itself, so that it pays nothing for the fifty.
  const [large, small] = [await benchFleet(), await benchFleet()];
  const names = Array.from({ length: AGENTS }, (_, n) => `mgr-${n}`);
  const toAll = verifiedSend(large, 'mgr-*', await cursors(large, names));
  const toOne = verifiedSend(small, 'mgr', await cursors(small, ['mgr']));
  yield ratio(`one brief to ${AGENTS} agents, against one send`, await interleaved(5, toAll, toOne), 4);
}
