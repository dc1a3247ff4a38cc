import { realAgent } from '../agents.ts';
import { cleanUp } from '../fleets.ts';
import { ratio } from '../row.ts';
import { interleaved } from '../timing.ts';

const AGENTS = { claude: 'Claude Code', codex: 'Codex', pi: 'pi' };

export async function* send() {
  for (const [kind, title] of Object.entries(AGENTS)) {
    const agent = await realAgent(kind);
    yield ratio(`send to ${title}, against a blind send`, await interleaved(5, agent.send, agent.blind), 1);
    await cleanUp();
  }
}
