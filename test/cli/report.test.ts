import { expect, test } from 'vitest';
import { widthOf } from '../../src/system/ansi/width.ts';
import { startFleet } from '../rig/fleet.ts';
import { receiptFrom, send } from '../rig/mail.ts';
import { writePlan } from '../rig/plans.ts';

test('the report of ten agents opens with what went wrong, and fits 80 by 24', async () => {
  const fleet = await startFleet();
  const names = ['api', 'db', 'docs', 'e2e', 'infra', 'lint', 'perf', 'qa', 'review', 'web'];
  const [api, db, docs, , infra, lint, perf, qa, review, web] = await Promise.all(
    names.map((name) => fleet.standIn(name, 'claude')),
  );
  const brief = (name: string) =>
    `Bring ${name} up to date with the refund flow, 退款流程, and say what is left`;
  const reply = 'Done. Three files changed, all 212 tests pass, and nothing is left but the changelog.';
  await Promise.all([
    ...[api, docs, lint].map((agent) => agent.willReply(reply)),
    ...[db, perf, review, web].map((agent) => agent.fault({ holdTurns: true })),
    qa.scroll(),
  ]);
  await Promise.all(['api', 'docs', 'lint'].map((name) => receiptFrom(fleet, ['ask', name, brief(name)])));
  const [failing] = await Promise.all([
    send(fleet, 'review', brief('review')),
    send(fleet, 'db', brief('db'), '--due', '1s'),
    send(fleet, 'infra', brief('infra'), '--at', '3h'),
    ...['perf', 'qa', 'web'].map((name) => send(fleet, name, brief(name))),
  ]);
  await send(fleet, 'e2e', brief('e2e'), '--after', failing.id);
  await Promise.all([review.exit(), db.openDialog('npm publish')]);
  fleet.spawn(['courier']);

  const problems = async (...flags: string[]) =>
    (await fleet.readback(['report', '--json', ...flags])).json.map(({ to, problems, outcome }) =>
      [to, ...(problems.length > 0 ? problems : [outcome ?? 'planned'])].join(' '),
    );
  const wrong = ['review failed', 'db blocked missed-due', 'e2e held', 'qa undelivered'];
  await expect
    .poll(() => problems())
    .toEqual([
      ...wrong,
      'api answered',
      'docs answered',
      'infra planned',
      'lint answered',
      'perf working',
      'web working',
    ]);
  expect(await problems('--since', '0s')).toEqual([...wrong, 'infra planned', 'perf working', 'web working']);

  const { stdout } = await fleet.readback(['report']);
  const rows = stdout.trimEnd().split('\n');
  expect(rows[0]).toBe('4 of 10 need you: 1 failed, 1 blocked, 1 held, 1 undelivered');
  expect(rows.length).toBeLessThan(24);
  expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(80);
  for (const whole of [
    `whose turn failed · readback resume ${failing.id}`,
    'readback peek db',
    '→ Done. Three files changed',
  ])
    expect(stdout).toContain(whole);
  expect((await fleet.readback(['report', '--from', 'nobody', '--json'])).json).toEqual([]);

  const narrow = (await fleet.readback(['report'], { env: { COLUMNS: '45' } })).stdout;
  expect(Math.max(...narrow.split('\n').map(widthOf))).toBeLessThanOrEqual(45);
  for (const { id, note, remedy } of (await fleet.readback(['report', '--json'])).json)
    for (const whole of [id, note ?? '', remedy ?? '']) expect(narrow.replace(/\s+/g, ' ')).toContain(whole);
  expect(infra.received()).toEqual([]);
});

test('a long line of steps behind one failure takes a few rows, and hides no other trouble', async () => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'claude', { turns: [{ ends: 'login' }] });
  await (await fleet.standIn('web', 'claude')).scroll();
  await send(fleet, 'web', 'Mend the cart');
  const behind = Array.from({ length: 40 }, (_, n) => [
    `s${n}`,
    { to: 'api', text: 'Go on', after: n < 20 ? 'first' : 's0' },
  ]);
  const steps = { first: { to: 'api', text: 'Go' }, ...Object.fromEntries(behind) };
  await fleet.readback(['run', writePlan(fleet, { steps })]);
  fleet.spawn(['courier']);
  const report = async (...flags: string[]) => fleet.readback(['report', ...flags]);
  await expect.poll(async () => (await report()).stdout).toContain('20 held');

  const { stdout } = await report();
  expect(stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(24);
  expect(stdout).toMatch(/… and 18 more held\b.*web +undelivered.*… and 18 more planned\b/s);
  expect((await report('--json')).json).toHaveLength(42);
});
