import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workNightShift } from '../rig/night-shift.ts';
import { realAgent } from './agents.ts';
import { MARKER_FILE } from './model.ts';
import { type Member, startTeam } from './team.ts';

const DRAFT = 'wait, first let me';

const manager = ({ name, model }: Member, reason: string) => ({ name, reason, copiesOf: model.copiesOf });

async function scrollUp({ prompt, shows, becomes, press }: Member) {
  await prompt('LONGREPLY please');
  await shows('Line 80 of the reply');
  await becomes('idle');
  await press('PageUp');
  await becomes('scrolled');
}

async function startDraft({ type, shows }: Member) {
  await type(DRAFT);
  await shows(DRAFT);
}

async function openDialog({ agent, prompt, shows }: Member) {
  await prompt('ASKFIRST please');
  await shows(agent.signs.dialog);
}

async function holdTurn({ prompt, model, becomes }: Member) {
  await prompt('HOLDOPEN through the evening');
  await expect.poll(model.isHolding).toBe(true);
  await becomes('busy');
}

async function quit({ press, fact }: Member) {
  await press('C-d');
  await expect.poll(() => fact('pane_current_command')).toBe('sh');
}

test('a brief reaches each manager once as they free up, and one that never does raises an alarm', {
  timeout: 600_000,
}, async () => {
  const { fleet, hire } = await startTeam();
  const [scrolled, draft, dialog, busy, exited, never] = await Promise.all([
    hire('mgr-scrolled', realAgent('claude')),
    hire('mgr-draft', realAgent('grok')),
    hire('mgr-dialog', realAgent('claude')),
    hire('mgr-busy', realAgent('codex')),
    hire('mgr-exited', realAgent('codex'), { shell: true }),
    hire('mgr-never', realAgent('grok')),
  ]);
  // An agent is missed only if readback has seen it.
  await fleet.readback(['ls']);
  await Promise.all([
    scrollUp(scrolled),
    startDraft(draft),
    openDialog(dialog),
    holdTurn(busy),
    quit(exited),
    openDialog(never),
  ]);

  await workNightShift(fleet, {
    managers: [
      { ...manager(scrolled, 'scrolled'), freeUp: () => scrolled.press('C-End') },
      { ...manager(draft, 'draft'), freeUp: () => draft.press('C-u') },
      { ...manager(dialog, 'blocked'), freeUp: () => dialog.press('Escape') },
      { ...manager(busy, 'queued'), freeUp: async () => busy.model.release() },
      { ...manager(exited, 'exited'), freeUp: exited.start },
    ],
    neverFree: manager(never, 'blocked'),
    deadlineSeconds: 25,
  });

  expect(draft.model.copiesOf(DRAFT)).toBe(0);
  expect(busy.model.cuts()).toBe(0);
  expect([dialog, never].filter(({ cwd }) => existsSync(join(cwd, MARKER_FILE)))).toEqual([]);
  await expect.poll(never.screen).toMatch(never.agent.signs.dialog);
});
