import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { parse } from 'smol-toml';
import { expect, onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/esbuild.ts';
import { stopCouriers } from './couriers.ts';
import type { Fleet } from './fleet.ts';
import { recordsOf } from './ledger.ts';
import { killCourier } from './night-shift.ts';
import { hearNotices, writePlan } from './plans.ts';
import { descendantsOf, killIfAlive } from './processes.ts';

/** How one turn goes. */
export interface Act {
  meets?: 'limit' | 'outage' | 'hang' | 'login';
  /** The step whose name it adds to the journal. */
  does?: string;
  /** It leaves this shell command running, and says `says` once that has ended. */
  leaves?: string;
  says?: string;
}

interface Member {
  command: string[];
  cwd: string;
  /** The prompts that have reached its model. */
  heard(): string[];
}

interface Night {
  hire(name: string, acts: Act[], journal: string): Member | Promise<Member>;
  /** Moves the time of day on. Real agents have the real clock, and short waits in its place. */
  skip?(ms: number): void;
  /** Long enough for the test to kill an agent before readback takes its turn for a hang. */
  stallAfter: string;
  patienceMs: number;
}

const PLAN = parse(readFileSync(join(ROOT, 'examples/night.toml'), 'utf8'));
const ANSWERS = {
  paginate: '/orders now takes a cursor.',
  refunds: 'Refunds round to the cent.',
  cart: 'The cart loads 20 at a time.',
  document: 'orders.md covers cursors.',
  invoices: 'Invoices take a cursor too.',
  e2e: 'All 212 tests pass.',
  changelog: 'The changelog has 4 entries.',
  release: 'The draft of 2.4 is ready.',
};
const STEPS = Object.keys(ANSWERS);
const MINUTE = 60_000;

const done = (step: string): Act => ({ does: step, says: ANSWERS[step] });
const HANGS: Act = { meets: 'hang' };

/** Every turn of each agent, over both nights. A turn too many would write to the journal. */
function actsFor(journal: string, testsEnd: string) {
  const tests = `until [ -e ${testsEnd} ]; do sleep 0.2; done; echo e2e >> ${journal}`;
  const first: Record<string, Act[]> = {
    api: [{ meets: 'limit' }, done('paginate'), done('release')],
    billing: [{ meets: 'outage' }, done('refunds'), HANGS, done('invoices')],
    web: [HANGS, done('cart'), { leaves: tests, says: ANSWERS.e2e }],
    docs: [{ says: 'Done.' }, done('document'), HANGS, done('changelog')],
  };
  return Object.entries(first).map(([name, acts]) => {
    const second = STEPS.filter((step) => PLAN.steps[step].to === name).map(done);
    const login: Act[] = name === 'billing' ? [{ meets: 'login' }] : [];
    return [name, [...acts, ...login, ...second, { does: 'too much', says: 'Again.' }]] as const;
  });
}

/** Runs examples/night.toml twice, with nobody at the keyboard. Returns what the terminal showed. */
export async function workTwoNights(fleet: Fleet, { hire, skip, stallAfter, patienceMs }: Night) {
  const [journal, testsEnd] = ['journal', 'tests-end'].map((name) => join(fleet.dir, name));
  const phone = await startPhone();
  const alarms = hearNotices(fleet, { stall_after: stallAfter, webhook: { url: phone.url } });
  const team: Record<string, Member> = {};
  for (const [name, acts] of actsFor(journal, testsEnd)) team[name] = await hire(name, acts, journal);
  const agents = Object.entries(team).map(([name, { command, cwd }]) => [name, { command, cwd }]);
  const steps = Object.entries(PLAN.steps).map(([name, step]) => [
    name,
    step.check ? { ...step, check: `grep -x ${name} ${journal}` } : step,
  ]);
  // The night must not miss its due time for being run at 05:59.
  const file = writePlan(fleet, {
    due: '8h',
    agents: Object.fromEntries(agents),
    steps: Object.fromEntries(steps),
  });

  const record = recordsOf(fleet);
  const session: string[] = [];
  let ids: Record<string, string> = {};
  const step = (name: string) => expect.poll(() => record(ids[name]), { timeout: patienceMs });
  const written = () => readFileSync(journal, 'utf8').split('\n').slice(0, -1);
  const told = () => expect.poll(() => phone.notices.map(({ cause }) => cause), { timeout: patienceMs });
  const hears = (name: string, step: string) =>
    expect
      .poll(() => team[name].heard(), { timeout: patienceMs })
      .toContainEqual(expect.stringContaining(briefOf(step)));

  async function readback(...args: string[]) {
    const result = await fleet.readback(args, { env: { READBACK_COURIER: undefined } });
    session.push(`$ readback ${args.join(' ')}\n${result.stderr}${result.stdout}`);
    expect(result.exitCode, session.at(-1)).toBe(0);
    return result;
  }
  async function begin() {
    writeFileSync(journal, '');
    const { stdout } = await readback('run', file);
    ids = Object.fromEntries(
      STEPS.map((name) => [name, new RegExp(` ${name}  +\\w+ +\\w+ +(\\w{6})`).exec(stdout)[1]]),
    );
  }
  async function expectAllDone() {
    const order = written();
    expect(order.toSorted()).toEqual(STEPS.toSorted());
    for (const name of STEPS)
      for (const earlier of awaitedBy(name)) expect(order.slice(0, order.indexOf(name))).toContain(earlier);
    expect((await readback('report', '--plan', 'night')).stdout).toMatch(/^night: 8 of 8 answered\n/);
  }
  // A courier would bring back the tmux server that the fleet has just ended.
  onTestFinished(async ({ task }) => {
    await stopCouriers(fleet.couriers);
    if (!task.result.errors) return;
    const receipts = await Promise.all(Object.values(ids).map((id) => fleet.readback(['receipt', id])));
    const log = readFileSync(join(fleet.env.READBACK_HOME, 'courier.log'), 'utf8');
    console.log([...session, ...receipts.map(({ stdout }) => stdout), log].join('\n'), phone.notices);
  });

  // From here to the notice no readback command runs, but the one that finds the courier to kill.
  await begin();
  await step('paginate').toMatchObject({ waitsFor: 'usage-limit' });
  await step('refunds').toMatchObject({ work: { turn: { failure: 'transient' } } });
  await killCourier(fleet);
  skip?.(62 * MINUTE);

  await hears('billing', 'invoices');
  await step('invoices').toMatchObject({ outcome: 'working' });
  const pid = Number(await fleet.tmux('display-message', '-p', '-t', '=billing:', '#{pane_pid}'));
  for (const each of [pid, ...descendantsOf(pid)]) killIfAlive(each);

  await step('e2e').toMatchObject({ waitsFor: 'background' });
  writeFileSync(testsEnd, '');
  await hears('docs', 'changelog');
  await step('changelog').toMatchObject({ outcome: 'working' });
  await fleet.tmux('kill-server');

  await told().toEqual(['plan-ended']);
  await expectAllDone();
  const mends = STEPS.map((name) =>
    (record(ids[name]).options.followUps ?? []).map((id) => record(id).options.purpose),
  );
  expect(mends).toEqual([
    ['usage-limit'],
    ['transient'],
    ['stall'],
    ['check'],
    ['exited'],
    [],
    ['exited'],
    [],
  ]);
  expect(team.docs.heard()[0]).toContain(`Document this: ${ANSWERS.paginate}`);
  expect(phone.notices[0].detail).toMatch(/^The plan night is done: 8 of 8 steps answered/);
  await expect.poll(() => alarms().map(({ cause }) => cause)).toEqual(['plan-ended']);

  await begin();
  await told().toEqual(['plan-ended', 'failed']);
  for (const name of ['cart', 'document']) await step(name).toMatchObject({ outcome: 'answered' });
  expect(written().toSorted()).toEqual(['cart', 'document', 'paginate']);
  expect(phone.notices[1].detail).toBe(
    `billing's login expired during "Fix the rounding of refunds"; 4 steps wait. Log in, then: readback resume ${ids.refunds}`,
  );
  expect((await readback('report', '--plan', 'night')).stdout).toMatch(
    /^night: 3 of 8 answered, and nothing more/,
  );
  await readback('resume', ids.refunds);
  await told().toEqual(['plan-ended', 'failed', 'plan-ended']);
  await expectAllDone();
  expect((await readback('alarms', '--json')).json).toEqual([]);
  return [...session, ...phone.notices.map(({ detail }) => detail)].join('\n');
}

function briefOf(step: string) {
  return PLAN.steps[step].text;
}

function awaitedBy(step: string) {
  const { after = [], text } = PLAN.steps[step];
  return [after, /answer\.(\w+)/.exec(text)?.[1] ?? []].flat();
}

/** A webhook on loopback. */
async function startPhone() {
  const notices = [];
  const server = createServer(async (request, response) => {
    notices.push(await json(request));
    response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { notices, url: `http://127.0.0.1:${server.address().port}/` };
}
