import { beforeAll, describe } from 'vitest';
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

/** Runs every topic on one launch of each agent. Vitest shares out files, so each of two has half the agents. */
export function testEveryAgent(half: 1 | 2) {
  for (const agent of REAL_AGENTS.filter((_, index) => index % 2 === half - 1)) {
    describe(agent.kind, () => {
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
