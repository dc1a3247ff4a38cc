import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify as toToml } from 'smol-toml';
import { expect } from 'vitest';
import type { Fleet } from './fleet.ts';
import { recordsOf } from './ledger.ts';
import { brief } from './mail.ts';

/** An agent that cannot take a message yet. */
interface Manager {
  name: string;
  /** The reason that its receipt must give. */
  reason: string;
  /** How many times this text has reached its model, by the agent's own log. */
  copiesOf(text: string): number;
  freeUp(): Promise<unknown>;
}

interface Shift {
  /** In the order in which they free up. */
  managers: Manager[];
  neverFree: Omit<Manager, 'freeUp'>;
  deadlineSeconds: number;
}

const BRIEF = `Tonight's work, due by morning:\n${brief(12)}`;
const KILL_BEFORE_TURN = 2;

/** One brief to managers who are all held up, and then nobody at the keyboard but to free them. */
export async function workNightShift(fleet: Fleet, { managers, neverFree, deadlineSeconds }: Shift) {
  const everyone = [...managers, neverFree];
  const announced = await collectAlarms(fleet);

  const earliestDeadline = Date.now() + deadlineSeconds * 1000;
  const sent = await fleet.readback(['send', 'mgr-*', '--deadline', `${deadlineSeconds}s`, '--json'], {
    input: BRIEF,
    env: { READBACK_COURIER: undefined },
  });
  expect(sent.exitCode, sent.stdout + sent.stderr).toBe(4);
  expect(sent.json).toHaveLength(everyone.length);
  const receiptTo = (name: string) => sent.json.find(({ to }) => to === name);
  for (const { name, reason } of everyone) {
    // What waits in the agent's own queue has been typed already.
    expect(receiptTo(name)).toMatchObject({ to: name, reason, courier: reason !== 'queued' });
  }

  const record = recordsOf(fleet);
  const recordTo = (name: string) => record(receiptTo(name).id);
  const standing = () =>
    everyone.map(({ name, copiesOf }) => ({
      name,
      copies: copiesOf(BRIEF),
      green: recordTo(name).status === 'delivered',
    }));
  const afterTurns = (turns: number) =>
    everyone.map(({ name }, index) => ({ name, copies: index < turns ? 1 : 0, green: index < turns }));

  // From the kill to the alarm no readback command runs, so the courier has no help.
  for (const [turn, { name, freeUp }] of managers.entries()) {
    if (turn === KILL_BEFORE_TURN) await killCourier(fleet);
    expect(standing()).toEqual(afterTurns(turn));
    const freedAt = Date.now();
    await freeUp();
    await expect.poll(standing).toEqual(afterTurns(turn + 1));
    expect(recordTo(name).evidence.at).toBeGreaterThanOrEqual(freedAt);
  }

  const { id } = receiptTo(neverFree.name);
  const alarm = { id, to: neverFree.name, cause: 'deadline' };
  await expect
    .poll(announced, { timeout: (deadlineSeconds + 30) * 1000 })
    .toContainEqual(expect.objectContaining(alarm));

  // On a slow machine a manager can free up after the deadline, and is then owed an alarm too.
  const wasLate = ({ to }: { to: string }) => recordTo(to).evidence?.at >= earliestDeadline;
  const alarms = async () => (await fleet.readback(['alarms', '--json'])).json;
  const raised = await alarms();
  for (const late of raised.filter(wasLate)) await fleet.readback(['ack', late.id]);
  expect(await alarms()).toMatchObject([alarm]);
  expect(raised.find((each) => each.id === id).at).toBeGreaterThanOrEqual(earliestDeadline);
  expect((await fleet.readback(['ls', '--summary'])).stdout).toContain('1 alarm');
  await fleet.readback(['ack', id]);
  expect(await alarms()).toEqual([]);

  // Once the courier has gone, nothing is left that could add a copy or an alarm.
  expect(await fleet.couriers()).not.toEqual([]);
  await fleet.readback(['cancel', id]);
  await expect.poll(fleet.couriers).toEqual([]);
  expect(standing()).toEqual(afterTurns(managers.length));
  expect((await announced()).filter((each) => !wasLate(each))).toMatchObject([alarm]);
}

/** Sets `on_alarm`, and returns a reader of everything that it has been given. */
export async function collectAlarms({ dir, env }: Fleet, settings: Record<string, string> = {}) {
  const file = join(dir, 'alarms.jsonl');
  const folder = join(env.HOME, '.config/readback');
  await mkdir(folder, { recursive: true });
  await writeFile(file, '');
  await writeFile(
    join(folder, 'config.toml'),
    toToml({ ...settings, on_alarm: `{ cat; echo; } >> '${file}'` }),
  );
  return async () =>
    ((await readFile(file, 'utf8')).match(/^.+(?=\n)/gm) ?? []).map((line) => JSON.parse(line));
}

export async function killCourier(fleet: Fleet) {
  await expect.poll(async () => (await fleet.readback(['courier', '--status'])).exitCode).toBe(0);
  const [{ pid }] = (await fleet.readback(['courier', '--status', '--json'])).json;
  expect(await fleet.couriers()).toContain(pid);
  process.kill(pid, 'SIGKILL');
  await expect.poll(fleet.couriers).not.toContain(pid);
}
