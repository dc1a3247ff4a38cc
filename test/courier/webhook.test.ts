import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { AlarmRaiser } from '../../src/courier/alarms.ts';
import { post } from '../../src/courier/webhook.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import { Failure } from '../../src/system/errors.ts';
import { Tmux } from '../../src/system/tmux/tmux.ts';
import { steppingClock } from '../rig/clock-step.ts';
import { startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import { killCourier } from '../rig/night-shift.ts';

const WORDS = '@everyone <!channel> <@U1> ``` [bank](https://example.com) a & b\r\nClick: x';
const NEWS = { cause: 'plan-ended', detail: WORDS, at: 1 } as const;

/** Gives each of `answers` in turn, and then 200. */
async function startHook(...answers: (number | 'hang' | [number, object])[]) {
  const got = [];
  const server = createServer(async (request, response) => {
    got.push({ url: request.url, headers: request.headers, body: await text(request) });
    const answer = answers.shift() ?? 200;
    if (answer !== 'hang') response.writeHead(...[answer].flat()).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { got, server, url: `http://127.0.0.1:${server.address().port}/s3cret` };
}

/** Raises alarms in this process, on a clock that the test moves. */
function raiserOn(fleet, url: string) {
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  const config = { notify: [], webhook: { url, format: 'json' } };
  const start = Date.now();
  const now = vi.spyOn(Date, 'now').mockReturnValue(start);
  onTestFinished(() => [now.mockRestore(), ledger.db.close()]);
  const raiser = new AlarmRaiser(config, ledger, new Tmux({ socketPath: fleet.socket }));
  return { ledger, raiser, moveOn: (seconds: number) => now.mockReturnValue(Date.now() + seconds * 1000) };
}

function configure({ env }, toml: string) {
  mkdirSync(join(env.HOME, '.config/readback'), { recursive: true });
  writeFileSync(join(env.HOME, '.config/readback/config.toml'), toml);
}

test("in every format a model's words stay words, and the longest notice keeps its remedy", async () => {
  const { got, url } = await startHook();
  const formats = ['json', 'ntfy', 'slack', 'discord'] as const;
  for (const detail of [WORDS, `${'語😀'.repeat(3000)} readback resume a`])
    for (const format of formats) expect(await post({ url, format }, { ...NEWS, detail })).toBeUndefined();
  const [json, ntfy, slack, discord, , longNtfy, , longDiscord] = got;

  expect([JSON.parse(json.body), json.headers['content-type']]).toEqual([NEWS, 'application/json']);
  expect([ntfy.body, ntfy.headers.title, ntfy.headers.click]).toEqual([WORDS, 'readback', undefined]);
  expect(JSON.parse(slack.body)).toMatchObject({ mrkdwn: false, unfurl_links: false });
  expect(JSON.parse(slack.body).text).toMatch(/^@everyone &lt;!channel&gt; &lt;@U1&gt; .* a &amp; b/);
  expect([discord.url, JSON.parse(discord.body)]).toEqual([
    '/s3cret?wait=true',
    { content: expect.stringMatching(/^```\n[^`]+\n```$/), allowed_mentions: { parse: [] } },
  ]);
  expect(Buffer.byteLength(longNtfy.body)).toBeLessThanOrEqual(4096);
  expect(JSON.parse(longDiscord.body).content.length).toBeLessThanOrEqual(2000);
  for (const { body } of got.slice(4)) expect(body).toContain('readback resume a');
});

test('a password in the URL goes as a header, and no failure names the URL', async () => {
  const { got, server, url } = await startHook(200, [302, { Location: '/login' }], 'hang');
  const webhook = { url: url.replace('//', '//me:p%40ss@'), format: 'ntfy' } as const;
  await post(webhook, NEWS);
  expect(got[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
  expect(await post(webhook, NEWS)).toMatchObject({ cause: 'HTTP 302' });

  const timer = new AbortController();
  vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(timer.signal);
  const hanging = post(webhook, NEWS);
  await expect.poll(() => got.length).toBe(3);
  timer.abort();
  expect(await hanging).toMatchObject({ cause: 'no answer in 10 s', isFinal: false });
  server.close().closeAllConnections();
  expect(await post(webhook, NEWS)).toMatchObject({
    cause: expect.stringMatching(/^[A-Z_]+$/),
    isFinal: false,
  });
});

test.each([
  ['until it is taken', [500, 429], [0, 15, 45]],
  ['no sooner than the service asks', [[429, { 'Retry-After': '100' }]], [0, 105]],
  ['never after another 4xx', [404], [0]],
  [
    'for an hour at most',
    Array(99).fill(503),
    [0, 15, 45, 105, ...Array.from({ length: 12 }, (_, n) => 225 + 300 * n)],
  ],
])('a failed post is tried again %s', async (_, answers, seconds) => {
  const [{ got, url }, fleet] = await Promise.all([startHook(...answers), startFleet()]);
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  const config = { notify: [], webhook: { url, format: 'json' } };
  const raiser = () => new AlarmRaiser(config, ledger, new Tmux({ socketPath: fleet.socket }));
  const start = Date.now();
  const now = vi.spyOn(Date, 'now').mockReturnValue(start);
  onTestFinished(() => [now.mockRestore(), ledger.db.close()]);

  await Promise.all([raiser().announce('night', NEWS), raiser().announce('night', NEWS)]);
  const tried = got.map(() => 0);
  for (let second = 15; second < 7200; second += 15) {
    now.mockReturnValue(start + second * 1000);
    await raiser().routes.postDue();
    if (got.length > tried.length) tried.push(second);
  }
  expect([tried, ledger.posts.areWaiting(fleet.socket)]).toEqual([seconds, false]);
});

test('on a full disk a failed post is tried again from memory', async () => {
  const [{ got, url }, fleet] = await Promise.all([startHook(500, 500), startFleet()]);
  const { ledger, raiser, moveOn } = raiserOn(fleet, url);
  vi.spyOn(ledger.db, 'transaction').mockImplementation(() => {
    throw new Failure('disk-full', 'The disk is full.');
  });

  await raiser.announce('night', NEWS);
  const tries = [got.length];
  for (const seconds of [14, 1, 30, 600]) {
    moveOn(seconds);
    await raiser.routes.postDue();
    tries.push(got.length);
  }
  expect([tries, ledger.posts.areWaiting(fleet.socket)]).toEqual([[1, 1, 2, 3, 3], false]);
});

test('mail that fell overdue behind a usage limit gets its notice once something else keeps it', async () => {
  const [{ got, url }, fleet] = await Promise.all([startHook(), startFleet()]);
  const api = await fleet.standIn('api', 'claude', { faults: { holdTurns: true } });
  const first = await send(fleet, 'api', 'First');
  const second = await send(fleet, 'api', 'Second', '--if-busy', 'inbox');
  const { ledger, raiser, moveOn } = raiserOn(fleet, url);
  const stands = (outcome, more = {}) =>
    ledger.messages.apply(first.id, {
      type: 'turn-seen',
      at: Date.now(),
      outcome,
      detail: null,
      since: null,
      ...more,
    });
  const look = (state, since) => raiser.raiseDue([{ key: second.agent, name: 'api', state, since }]);

  stands('blocked', { waitsFor: 'usage-limit' });
  moveOn(3600);
  expect(await look('blocked', 0)).toMatchObject([{ id: second.id, cause: 'overdue' }]);
  stands('answered');
  const since = Date.now();
  await look('draft', since);
  expect(got).toEqual([]);

  moveOn(901);
  await look('draft', since);
  await look('draft', since);
  expect(got.map(({ body }) => JSON.parse(body).detail)).toEqual([
    expect.stringMatching(/^"Second" has not reached api/),
  ]);
  expect(api.received()).toEqual(['First']);
});

test('a webhook that hangs delays neither on_alarm nor mail, and gets its notice though the courier is killed', async () => {
  const [{ got, url }, fleet] = await Promise.all([startHook('hang'), startFleet()]);
  const [api, web] = await Promise.all([
    fleet.standIn('api', 'claude', { faults: { holdTurns: true } }),
    fleet.standIn('web', 'claude'),
  ]);
  const hooked = join(fleet.dir, 'hooked');
  writeFileSync(hooked, '');
  configure(fleet, `on_alarm = "cat >> ${hooked}"\n[webhook]\nurl = "${url}"`);
  const { env, stepTo } = steppingClock(fleet);
  Object.assign(fleet.env, env, { READBACK_COURIER: undefined });
  stepTo(-60_000);
  const { id } = await send(fleet, 'api', 'Add pagination');
  await send(fleet, 'web', 'Document it', '--after', id);
  await web.scroll();
  await send(fleet, 'web', 'Meanwhile');

  await api.exit();
  await expect.poll(() => got.length).toBe(1);
  await expect
    .poll(() =>
      readFileSync(hooked, 'utf8')
        .match(/"cause":"\w+"/g)
        ?.sort(),
    )
    .toEqual(['"cause":"failed"', '"cause":"held"']);
  await web.unscroll();
  await expect.poll(web.received).toEqual(['Meanwhile']);
  await killCourier(fleet);
  stepTo(0);

  const detail = `api exited during "Add pagination"; 1 step waits. Start it again, then: readback resume ${id}`;
  await expect.poll(() => got.map(({ body }) => JSON.parse(body).detail)).toEqual([detail, detail]);
  expect((await fleet.readback(['alarms'])).stdout.trim().split('\n')).toEqual([
    expect.stringContaining(detail),
  ]);
  expect(readFileSync(join(fleet.env.READBACK_HOME, 'courier.log'), 'utf8')).not.toContain('s3cret');
});

test('alarms --test exits 0 only if every route worked, and nothing shows the URL', async () => {
  const [{ got, url }, fleet] = await Promise.all([startHook(403), startFleet()]);
  configure(
    fleet,
    `notify = ["tmux"]\non_alarm = "grep -q test"\n[webhook]\nurl = "${url}"\nformat = "slack"`,
  );
  const failed = await fleet.readback(['alarms', '--test']);
  expect(failed).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/failed +webhook .*HTTP 403/) });
  const doctor = await fleet.readback(['doctor']);
  expect(doctor.stdout).toContain('HTTP 403');
  expect(await fleet.readback(['alarms', '--test', '--json'])).toMatchObject({
    exitCode: 0,
    json: [
      { route: 'tmux', status: 'skipped' },
      { route: 'webhook', status: 'ok' },
      { route: 'on_alarm', status: 'ok' },
    ],
  });
  expect(got).toHaveLength(2);

  configure(fleet, `[webhook]\nurl = "${url.replace('http', 'ftp')}"`);
  const refused = await fleet.readback(['alarms']);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('webhook.url') });
  expect(JSON.stringify([failed, doctor, refused])).not.toMatch(/s3cret|127\.0\.0\.1/);
});

test('routes that are set up after the courier has started get its alarms, and a slip in the file drops none', async () => {
  const fleet = await startFleet();
  const { got, url } = await startHook();
  const hookLog = join(fleet.dir, 'hook');
  const [api, web] = await Promise.all(
    ['api', 'web'].map((name) => fleet.standIn(name, 'claude', { faults: { holdTurns: true } })),
  );
  await Promise.all(['api', 'web'].map((name) => send(fleet, name, 'Go')));
  fleet.spawn(['courier']);
  await expect.poll(async () => (await fleet.readback(['courier', '--status'])).exitCode).toBe(0);

  configure(fleet, `on_alarm = "cat >> ${hookLog}"\n[webhook]\nurl = "${url}"\nformat = "ntfy"`);
  await api.failTurn();
  await expect.poll(() => got[0]?.body).toMatch(/^api failed/);
  await expect.poll(() => readFileSync(hookLog, 'utf8')).toContain('"to":"api"');

  configure(fleet, '[webhook');
  await web.failTurn();
  await expect.poll(() => got[1]?.body).toMatch(/^web failed/);
});
