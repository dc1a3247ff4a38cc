import { expect } from 'vitest';
import type { Fleet } from './fleet.ts';
import { recordsOf } from './ledger.ts';
import { collectAlarms, killCourier } from './night-shift.ts';

const ROLES = ['answered', 'follower', 'blocked', 'timed', 'failed', 'held'] as const;
type Role = (typeof ROLES)[number];

interface Brief {
  to: string;
  text: string;
  /** How many times it has reached the agent's model, by the agent's own log. */
  copies(): number;
  /** Words of the answer, the error or the question that the report must give. */
  ending?: string;
}

interface Night {
  briefs: Record<Role, Brief>;
  /** Where agents are few, the brief that fails must let these go first, or it would hold them. */
  failsAfter?: Role[];
  /** Lets the agents get on with the work, which they hold open until then. */
  work(): Promise<unknown>;
  seconds: { at: number; due: number };
}

/** Six briefs go out, and then nobody is at the keyboard until the report. */
export async function workPlannedNight(fleet: Fleet, { briefs, failsAfter = [], work, seconds }: Night) {
  const announced = await collectAlarms(fleet, { notify_after: '2s' });
  const record = recordsOf(fleet);
  const ids = {} as Record<Role, string>;

  const run = (...args: string[]) => fleet.readback(args, { env: { READBACK_COURIER: undefined } });
  async function send(role: Role, exitCode: number, ...flags: string[]) {
    const sent = await run('send', briefs[role].to, ...flags, briefs[role].text);
    expect(sent.exitCode, sent.stdout + sent.stderr).toBe(exitCode);
    [, ids[role]] = /(?:\(|inbox as )(\w{6})[,.]/.exec(sent.stdout);
  }

  await send('answered', 0);
  await send('follower', 4, '--after', ids.answered);
  await send('blocked', 0, '--due', `${seconds.due}s`);
  await send('timed', 4, '--at', `${seconds.at}s`);
  if (failsAfter.length === 0) await send('failed', 0);
  else await send('failed', 4, '--after', failsAfter.map((role) => ids[role]).join());
  await send('held', 4, '--after', ids.failed);
  const inbox = (await run('inbox')).stdout;
  expect(inbox).toContain(`after the answer to ${ids.answered}`);
  expect(inbox).toContain(`after the answer to ${ids.failed}`);

  // From the kill to the last alarm no readback command runs, so the courier has no help.
  await killCourier(fleet);
  expect(briefs.follower.copies()).toBe(0);
  const workedAt = Date.now();
  await work();

  const standing = () => ROLES.map((role) => record(ids[role]).outcome ?? record(ids[role]).reason);
  const timeout = (seconds.due + 45) * 1000;
  await expect
    .poll(standing, { timeout })
    .toEqual(['answered', 'answered', 'blocked', 'answered', 'failed', 'held']);
  const causes = (alarms: { id: string; cause: string }[]) =>
    alarms.map(({ id, cause }) => `${cause} ${id}`).sort();
  const owed = [`blocked ${ids.blocked}`, `due ${ids.blocked}`, `failed ${ids.failed}`, `held ${ids.held}`];
  await expect.poll(async () => causes(await announced()), { timeout }).toEqual(owed);
  expect(record(ids.answered).outcomeAt).toBeGreaterThanOrEqual(workedAt);
  expect(record(ids.follower).typedAt).toBeGreaterThanOrEqual(record(ids.answered).outcomeAt);
  expect(record(ids.timed).typedAt).toBeGreaterThanOrEqual(record(ids.timed).options.at);

  await run('alarms');
  expect(causes((await fleet.readback(['alarms', '--json'])).json)).toEqual(owed);
  expect((await run('report')).stdout).toMatch(/^3 of 6 need you: 1 failed, /);
  const entries = (await fleet.readback(['report', '--json'])).json;
  const told = (role: Role) => entries.find(({ id }) => id === ids[role]);
  expect(ROLES.map((role) => told(role).problems)).toEqual([
    [],
    [],
    ['blocked', 'missed-due'],
    [],
    ['failed'],
    ['held'],
  ]);
  for (const role of ROLES.filter((each) => briefs[each].ending))
    expect(told(role).answerPreview ?? told(role).outcomeDetail).toContain(briefs[role].ending);
  expect(told('held').note).toContain(`${ids.failed}, whose turn failed`);
  expect(await run('reply', ids.answered)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(briefs.answered.ending),
  });
  expect((await run('reply', ids.failed)).exitCode).toBe(7);

  // The dialog is still open, so the courier is still there.
  expect(await fleet.couriers()).not.toEqual([]);
  expect(ROLES.map((role) => briefs[role].copies())).toEqual([1, 1, 1, 1, 1, 0]);
  expect(causes(await announced())).toEqual(owed);
}
