import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { workNightShift } from '../rig/night-shift.ts';
import type { StandIn } from '../rig/stand-in.ts';

const manager = ({ name, received }: StandIn, reason: string) => ({
  name,
  reason,
  copiesOf: (text: string) => received().filter((message) => message === text).length,
});

test('a brief reaches each manager once as they free up, and one that never does raises an alarm', async () => {
  const fleet = await startFleet();
  const everyone = await Promise.all([
    fleet.standIn('mgr-scrolled', 'grok'),
    fleet.standIn('mgr-draft', 'cursor'),
    fleet.standIn('mgr-dialog', 'claude'),
    fleet.standIn('mgr-busy', 'codex'),
    fleet.standIn('mgr-exited', 'claude', { shell: true }),
    fleet.standIn('mgr-never', 'codex'),
  ]);
  const [scrolled, draft, dialog, busy, exited, never] = everyone;
  // An agent is missed only if readback has seen it.
  await fleet.readback(['ls']);
  await Promise.all([
    scrolled.scroll(),
    draft.draft('wait, first let me'),
    dialog.openDialog(),
    busy.holdTurn(),
    exited.exit(),
    never.openDialog(),
  ]);

  await workNightShift(fleet, {
    managers: [
      { ...manager(scrolled, 'scrolled'), freeUp: scrolled.unscroll },
      { ...manager(draft, 'draft'), freeUp: draft.wipe },
      { ...manager(dialog, 'blocked'), freeUp: dialog.closeDialog },
      { ...manager(busy, 'queued'), freeUp: busy.finishTurn },
      { ...manager(exited, 'exited'), freeUp: exited.start },
    ],
    neverFree: manager(never, 'blocked'),
    deadlineSeconds: 15,
  });

  expect(everyone.flatMap(({ events }) => events('dialog-answered', 'turn-cut'))).toEqual([]);
  expect(never.bytes()).toBe('');
});
