import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { workPlannedNight } from '../rig/planned-night.ts';
import type { StandIn } from '../rig/stand-in.ts';

const brief = ({ name, received }: StandIn, text: string, ending?: string) => ({
  to: name,
  text,
  ending,
  copies: () => received().filter((message) => message === text).length,
});

test('six briefs go out with no deck open, and the report tells what became of each', async () => {
  const fleet = await startFleet();
  const faults = { holdTurns: true };
  const everyone = await Promise.all([
    fleet.standIn('api', 'claude', { faults }),
    fleet.standIn('docs', 'grok', { reply: 'docs/orders.md now covers cursors, with two examples.' }),
    fleet.standIn('infra', 'claude', { faults }),
    fleet.standIn('deps', 'cursor', { reply: 'Updated 14 packages. The tests pass.' }),
    fleet.standIn('billing', 'codex', { faults }),
    fleet.standIn('release', 'codex'),
  ]);
  const [api, docs, infra, deps, billing, release] = everyone;

  await workPlannedNight(fleet, {
    briefs: {
      answered: brief(api, 'Add pagination to the orders API', 'takes a cursor'),
      follower: brief(docs, 'Document the new pagination', 'covers cursors'),
      blocked: brief(infra, 'Move staging to Postgres 17', 'Do you want to proceed?'),
      timed: brief(deps, 'Update the dependencies', '14 packages'),
      failed: brief(billing, 'Fix the rounding of refunds', '401 Unauthorized'),
      held: brief(release, 'Release the refund fix'),
    },
    work: () =>
      Promise.all([
        api.answer('/orders now takes a cursor and a limit. All 212 tests pass.'),
        infra.openDialog('terraform apply'),
        billing.failTurn('unexpected status 401 Unauthorized: token expired'),
      ]),
    seconds: { at: 10, due: 12 },
  });

  expect(everyone.flatMap(({ events }) => events('dialog-answered', 'turn-cut', 'queued'))).toEqual([]);
  expect(release.bytes()).toBe('');
});
