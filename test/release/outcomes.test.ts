// The commands that came with 0.2: answers, plans, dialogs, tracking and profiles.
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { compareBuilds, runner } from './compare.ts';
import { V0_2 } from './releases.ts';
import { configPath, configure, startNested } from './setting.ts';

test('ask, reply and report, for each outcome', () =>
  compareBuilds(V0_2, async (fleet, note) => {
    const run = runner(fleet, note);
    const [api, slow] = await Promise.all([
      fleet.standIn('api', 'claude', { reply: 'All 212 tests pass.' }),
      fleet.standIn('slow', 'claude', { faults: { holdTurns: true } }),
      fleet.standIn('bill', 'codex', { faults: { failTurns: '401 The login has expired' } }),
    ]);

    const [{ id }] = await run(0, ['ask', 'api', 'Which tests fail?', '--timeout', '1m', '--due', '1h']);
    expect(await run(0, ['reply', id, '--wait', '1s'])).toMatchObject([{ outcome: 'answered' }]);
    expect((await fleet.readback(['reply', id])).stdout).toBe('All 212 tests pass.\n');
    expect(await run(0, ['log', '--grep', '212 TESTS'])).toMatchObject([{ id }]);
    expect(await run(7, ['ask', 'bill'], 'Fix the refunds')).toMatchObject([
      { outcome: 'failed', outcomeDetail: expect.stringContaining('401') },
    ]);

    const [{ id: long }] = (await fleet.readback(['send', 'slow', 'Move staging', '--json'])).json;
    expect(await run(3, ['reply', long])).toMatchObject([{ outcome: 'working' }]);
    await slow.openDialog();
    expect(await run(3, ['reply', long])).toMatchObject([{ outcome: 'blocked' }]);
    await slow.closeDialog();
    await slow.interrupt();
    expect(await run(7, ['reply', long, '--wait', '30s'])).toMatchObject([{ outcome: 'interrupted' }]);

    expect((await run(0, ['ls'])).map(({ lastTurn }) => lastTurn)).toEqual([
      'answered',
      'failed',
      'interrupted',
    ]);
    await run(0, ['report', '--since', '1h']);
    await run(0, ['alarms']);
    await run(124, ['ask', 'api', 'Later', '--at', '1h', '--timeout', '1']);
    await run(2, ['reply', 'zzzzzz']);
    expect(api.received()).toEqual(['Which tests fail?']);
  }));

test('--at and --after, a hold, and their release', () =>
  compareBuilds(V0_2, async (fleet, note) => {
    const run = runner(fleet, note);
    const docs = await fleet.standIn('docs', 'claude');

    const [first] = await run(4, ['send', 'docs', 'First', '--at', '1h', '--due', '2h']);
    expect(first.due - first.at).toBeCloseTo(3_600_000, -4);
    const [second] = await run(4, ['send', 'docs', 'Second', '--at', '30h']);
    const [last] = await run(4, ['send', 'docs', 'Last', '--after', `${first.id},${second.id}`]);
    await run(4, ['reply', last.id]);
    await run(2, ['send', 'docs', 'Never', '--after', 'zzzzzz']);
    await run(2, ['send', 'docs', 'Never', '--at', 'soon']);
    await run(2, ['cancel', first.id, 'zzzzzz']);
    await run(0, ['cancel', first.id, second.id]);
    await run(6, ['reply', first.id]);
    expect(await run(4, ['receipt', last.id])).toMatchObject([{ reason: 'held' }]);
    await run(0, ['alarms']);
    await run(0, ['report']);
    expect(docs.received()).toEqual([]);

    expect((await fleet.readback(['retry', last.id])).exitCode).toBe(0);
    expect(docs.received()).toEqual(['Last']);
  }));

test('choose', () =>
  compareBuilds(V0_2, async (fleet, note) => {
    const run = runner(fleet, note);
    const api = await fleet.standIn('api', 'claude');
    await run(2, ['choose', 'api', '1']);
    await api.openDialog('rm -r build');

    const [{ dialog }] = await run(0, ['ls']);
    await run(2, ['choose', 'api', '9']);
    await run(2, ['choose', 'api', '1', '--dialog', '0000000000']);
    await run(0, ['choose', 'api', '1', '--dialog', dialog.id]);

    expect(await run(0, ['report'])).toMatchObject([{ type: 'choice', subject: dialog.subject }]);
    expect(api.events('chose-allow', 'chose-always', 'chose-deny')).toMatchObject([{ event: 'chose-allow' }]);
  }));

test('track and untrack', () =>
  compareBuilds(V0_2, async (fleet, note) => {
    const run = runner(fleet, note);
    await fleet.standIn('near', 'claude');
    const far = await startNested(fleet, 'far');

    await run(0, ['track']);
    await run(2, ['track', 'near', '--as', 'codex']);
    await run(2, ['track', 'far', '--as', 'cursed']);
    await run(2, ['untrack', 'far']);
    await run(0, ['track', 'far', '--as', 'codex']);
    await run(0, ['ask', 'far', 'Hello']);
    await run(2, ['send', 'far', 'Read me', '--no-type']);
    await run(0, ['untrack', 'far']);
    expect(far.received()).toEqual(['Hello']);
  }));

test('every setting, groups, wait --any and completion', () =>
  compareBuilds(V0_2, async (fleet, note) => {
    const run = runner(fleet, note);
    await configure(
      fleet,
      `if_busy = "queue"
      alarm_after = "20m"
      notify = ["bell", "tmux"]
      notify_after = "5m"
      on_alarm = "true"
      [agents.claude]
      if_busy = "inbox"
      submit_key = "Enter"
      queue_key = "Ctrl-Q"
      [groups]
      front = ["web-*"]
      night = ["@front", "docs"]`,
    );
    const [web] = await Promise.all([fleet.standIn('web-1', 'claude'), fleet.standIn('docs', 'codex')]);
    await web.holdTurn();

    await run(4, ['send', '@front', 'Not queued']);
    await run(0, ['wait', '@night', '--any']);
    await run(2, ['send', '@nobody', 'Hello']);
    for (const shell of ['bash', 'zsh', 'fish'])
      expect(await fleet.readback(['completion', shell])).toMatchObject({
        exitCode: 0,
        stdout: expect.stringContaining('readback'),
      });
    expect(web.bytes()).toBe('');
  }));

test("profile show and check, and the released profiles as a user's own", () =>
  compareBuilds(V0_2, async (fleet, note) => {
    const run = runner(fleet, note);
    await cp(join(V0_2.dist, 'profiles'), join(dirname(configPath(fleet)), 'agents'), { recursive: true });
    const api = await fleet.standIn('api', 'claude');
    const frame = join(fleet.dir, 'frames/idle.json');
    await mkdir(dirname(frame));
    await run(0, ['explain', 'api', '--as', 'claude', '--save', frame]);
    const saved = JSON.parse(await readFile(frame, 'utf8'));

    await writeFile(frame, JSON.stringify({ ...saved, expect: { state: 'idle' } }));
    expect(await run(0, ['profile', 'check', 'claude', 'frames'])).toMatchObject([{ result: 'passed' }]);
    await writeFile(frame, JSON.stringify({ ...saved, expect: { state: 'busy' } }));
    expect(await run(1, ['profile', 'check', 'claude', 'frames'])).toMatchObject([{ result: 'failed' }]);
    await run(2, ['profile', 'show', 'cursed']);
    expect((await fleet.readback(['profile', 'show', 'claude'])).stdout).toContain('[process]');

    const checks = (await fleet.readback(['doctor', '--json'])).json.filter(
      ({ check }) => check === 'profile',
    );
    expect(checks).not.toEqual([]);
    expect(checks.filter(({ status }) => status === 'broken')).toEqual([]);
    await run(0, ['ask', 'api', 'Hello']);
    expect(api.received()).toEqual(['Hello']);
  }));
