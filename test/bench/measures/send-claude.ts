import { REAL_AGENTS } from '../../real/agents.ts';
import { launch } from '../../real/launch.ts';
import { benchFleet, onCleanUp } from '../fleets.ts';
import { ratio } from '../row.ts';
import { blindSend, type Receiver, verifiedSend } from '../sending.ts';
import { interleaved } from '../timing.ts';

export async function* sendClaude() {
  const fleet = await benchFleet();
  const agent = REAL_AGENTS.find(({ kind }) => kind === 'claude');
  const { name, model, screen } = await launch(fleet, agent);
  onCleanUp(model.close);
  const claude: Receiver = {
    copiesOf: model.copiesOf,
    async isIdle() {
      const sinceLastBrief = (await screen()).split(/Brief \d+:/).at(-1);
      return sinceLastBrief.includes('Understood.') && agent.signs.ready.test(sinceLastBrief);
    },
  };
  const costs = await interleaved(9, verifiedSend(fleet, name, [claude]), blindSend(fleet, name, [claude]));
  yield ratio('send to Claude Code, against a blind send', costs, 1);
}
