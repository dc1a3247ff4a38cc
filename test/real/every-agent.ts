import { beforeAll, describe } from 'vitest';
import { nameOf } from './agent.ts';
import { REAL_AGENTS } from './agents.ts';
import { actions } from './cases/actions.ts';
import { choose } from './cases/choose.ts';
import { delivery } from './cases/delivery.ts';
import { evidence } from './cases/evidence.ts';
import { outcomes } from './cases/outcomes.ts';
import { queueKey } from './cases/queue-key.ts';
import { reply } from './cases/reply.ts';
import { task } from './cases/task.ts';
import { shareSession } from './session.ts';

/** In this order: `delivery` meets the welcome screen, and `outcomes` ends the agent. */
const TOPICS = { delivery, 'queue-key': queueKey, actions, task, reply, choose, evidence, outcomes };

/** All of them would take CI past its time, so it runs these, and `slow/` runs the rest. */
const IN_CI = ['claude', 'codex', 'opencode', 'pi'];

/** Runs every topic on one launch of each agent. Vitest shares out files, so each of two has half the agents. */
export function testEveryAgent(suite: 'ci' | 'slow', half: 1 | 2) {
  const agents = REAL_AGENTS.filter((agent) => IN_CI.includes(nameOf(agent)) === (suite === 'ci'));
  for (const agent of agents.filter((_, index) => index % 2 === half - 1)) {
    describe(nameOf(agent), () => {
      const borrow = shareSession(agent);
      for (const [topic, addTests] of Object.entries(TOPICS)) {
        describe(topic, () => {
          beforeAll(borrow.forget);
          addTests(agent, borrow);
        });
      }
    });
  }
}
