import { benchFleet } from '../fleets.ts';
import { ratio } from '../row.ts';
import { blindSend, cursors, verifiedSend } from '../sending.ts';
import { interleaved } from '../timing.ts';

export async function* send() {
  const fleet = await benchFleet();
  const agent = await cursors(fleet, ['mgr']);
  const times = await interleaved(9, verifiedSend(fleet, 'mgr', agent), blindSend(fleet, 'mgr', agent));
  yield ratio('send to a stand-in, against a blind send', times, 1);
}
