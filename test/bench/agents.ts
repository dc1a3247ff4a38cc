import { REAL_AGENTS } from '../real/agents.ts';
import { launch } from '../real/launch.ts';
import { stopCouriers } from '../rig/couriers.ts';
import { benchFleet, onCleanUp } from './fleets.ts';
import { blindSend, delivering, type Receiver, succeed, WITH_COURIER } from './sending.ts';

/** A real agent on a tmux server of its own. Its model answers at once. */
export async function realAgent(kind: string) {
  const fleet = await benchFleet();
  const agent = REAL_AGENTS.find((each) => each.kind === kind);
  const { name, model, screen } = await launch(fleet, agent);
  onCleanUp(model.close);
  const receiver: Receiver = {
    copiesOf: model.copiesOf,
    screen,
    async hasAnswered(text) {
      const [, below = ''] = (await screen()).split(text);
      return below.includes('Understood.') && agent.signs.ready.test(below);
    },
  };
  const verified = delivering(receiver, (text) => succeed(fleet, ['send', name, text], WITH_COURIER));
  return {
    fleet,
    name,
    model,
    receiver,
    blind: blindSend(fleet, name, receiver),
    /** The courier that it leaves would start in the middle of the next trial. */
    send: () => verified().finally(() => stopCouriers(fleet.couriers)),
  };
}
