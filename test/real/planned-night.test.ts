import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workPlannedNight } from '../rig/planned-night.ts';
import { realAgent } from './agents.ts';
import { MARKER_FILE } from './model.ts';
import { type Member, startTeam } from './team.ts';

const brief = ({ name, model }: Member, text: string, ending?: string) => ({
  to: name,
  text,
  ending,
  copies: () => model.copiesOf(text),
});

test('six briefs go out with no deck open, and the report tells what became of each', {
  timeout: 600_000,
}, async () => {
  const { fleet, hire } = await startTeam();
  const [api, infra] = await Promise.all([
    hire('api', realAgent('codex')),
    hire('infra', realAgent('claude')),
  ]);

  await workPlannedNight(fleet, {
    briefs: {
      answered: brief(api, 'HOLDOPEN and add pagination', 'Line 1 of the reply'),
      follower: brief(api, 'Document the new pagination', 'Understood.'),
      blocked: brief(infra, 'ASKFIRST and move staging', 'Do you want to proceed?'),
      timed: brief(api, 'Update the dependencies', 'Understood.'),
      failed: brief(api, 'CASE400 and fix the refunds', '400'),
      held: brief(api, 'Release the refund fix'),
    },
    failsAfter: ['follower', 'timed'],
    async work() {
      await expect.poll(api.model.isHolding).toBe(true);
      api.model.release();
    },
    seconds: { at: 10, due: 12 },
  });

  expect(api.model.cuts()).toBe(0);
  expect(existsSync(join(infra.cwd, MARKER_FILE))).toBe(false);
});
