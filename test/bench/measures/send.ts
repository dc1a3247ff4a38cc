import { stopCouriers } from '../../rig/couriers.ts';
import { until } from '../../rig/until.ts';
import { benchFleet } from '../fleets.ts';
import { ratio } from '../row.ts';
import { blindSend, cursors, verifiedSend, WITH_COURIER } from '../sending.ts';
import { interleaved } from '../timing.ts';

async function site() {
  const fleet = await benchFleet();
  const agent = await cursors(fleet, ['mgr']);
  return { fleet, agent, blind: blindSend(fleet, 'mgr', agent) };
}

export async function* send() {
  const { fleet, agent, blind } = await site();
  const costs = await interleaved(11, verifiedSend(fleet, 'mgr', agent), blind);
  yield ratio('send to a stand-in, against a blind send: time', costs, 1);
  yield ratio('send to a stand-in, against a blind send: CPU', costs, undefined, 'cpuMs');
}

export async function* sendPs() {
  const { fleet, agent, blind } = await site();
  const byPs = verifiedSend(fleet, 'mgr', agent, { env: { READBACK_PROCESSES: 'ps' } });
  yield ratio('send by ps, against a blind send', await interleaved(7, byPs, blind), 1);
}

export async function* sendStart() {
  const { fleet, agent } = await site();
  const send = verifiedSend(fleet, 'mgr', agent, WITH_COURIER);
  async function starting() {
    const cost = await send();
    await until('a courier to start', async () => (await fleet.couriers()).length > 0);
    await stopCouriers(fleet.couriers);
    return cost;
  }
  const costs = await interleaved(7, starting, verifiedSend(fleet, 'mgr', agent));
  yield ratio('a send that starts the courier, against one that does not', costs, 1.1);
}
