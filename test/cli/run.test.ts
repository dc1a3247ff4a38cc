import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MailLedger } from '../../src/delivery/store.ts';
import { startFleet } from '../rig/fleet.ts';
import { hearNotices, writePlan } from '../rig/plans.ts';

test('two runs at once start an agent once, give each step once, and quote the answers of several', async () => {
  const fleet = await startFleet();
  const notices = hearNotices(fleet);
  const lead = fleet.unstartedStandIn('claude', { turns: [] });
  const workers = await Promise.all([
    fleet.standIn('w-1', 'claude', { turns: [{ reply: 'One, with $& and {{answer.look}}.' }] }),
    fleet.standIn('w-2', 'claude', { turns: [{ reply: 'Two.' }] }),
  ]);
  const file = writePlan(fleet, {
    agents: { lead: { command: lead.argv, cwd: lead.folder } },
    steps: {
      sum: {
        to: 'lead',
        text: 'Sum up:\n{{answer.look}}\nThanks',
        check: 'echo "{{answer.look}}" > checked',
      },
      look: { to: 'w-*', text: 'Look around' },
    },
  });
  symlinkSync(file, join(fleet.dir, 'link.toml'));

  const dry = await fleet.readback(['run', file, '--dry-run']);
  expect(dry.stdout).toMatch(
    /lead +cd .*\nSteps\n +1 +look +w-1, w-2\n +2 +sum +lead +after look · check: echo/,
  );
  expect(dry.stderr).toContain('readback service install');
  expect(lead.events('started')).toEqual([]);
  expect((await fleet.readback(['log', '--json'])).json).toEqual([]);

  const [plain, json] = await Promise.all([
    fleet.readback(['run', file, '--wait', '--fresh']),
    fleet.readback(['run', 'link.toml', '--wait', '--fresh', '--json']),
  ]);
  expect([plain.exitCode, json.exitCode], plain.stderr + json.stderr).toEqual([0, 0]);
  expect(plain.stdout).toContain('sum (lead): planned · after look');
  expect(plain.stdout).toMatch(
    /night: 2 of 2 answered\n✓ look +w-1 +answered.*\n✓ look +w-2 .*\n✓ └ sum +lead/,
  );
  expect(json.json.map(({ plan, step, outcome, depth }) => [plan, step, outcome, depth])).toEqual([
    ['night', 'look', 'answered', 0],
    ['night', 'look', 'answered', 0],
    ['night', 'sum', 'answered', 1],
  ]);
  expect(lead.events('started')).toHaveLength(1);
  expect(workers.map(({ received }) => received())).toEqual([['Look around'], ['Look around']]);
  expect(lead.received()).toEqual([
    'Sum up:\n## w-1\n\nOne, with $& and {{answer.look}}.\n\n## w-2\n\nTwo.\nThanks',
  ]);
  expect(readFileSync(join(lead.folder, 'checked'), 'utf8')).toBe('{{answer.look}}\n');
  expect(notices()).toMatchObject([{ cause: 'plan-ended', plan: { name: 'night', answered: 2 } }]);

  // It is finished, so it starts anew.
  expect((await fleet.readback(['run', file])).stdout).toContain('night: 0 of 2 answered');
  expect(lead.events('started')).toHaveLength(1);
});

test('a second run takes edits to untyped steps, repeats nothing, and says when nothing can go', async () => {
  const fleet = await startFleet();
  const notices = hearNotices(fleet);
  const [api, docs] = await Promise.all([
    fleet.standIn('api', 'claude', { turns: [{ ends: 'login' }] }),
    fleet.standIn('docs', 'claude', { turns: [] }),
  ]);
  const steps = {
    build: { to: 'api', text: 'Build it' },
    write: { to: 'docs', text: 'Wirte it up', after: 'build' },
    tweet: { to: 'docs', text: 'Tweet it', after: 'write' },
  };
  const run = (plan: object, ...flags: string[]) =>
    fleet.readback(['run', writePlan(fleet, plan), '--json', ...flags]);
  const first = await run({ due: '2h', steps }, '--wait');
  expect(first).toMatchObject({
    exitCode: 7,
    json: [{ failure: 'auth' }, { reason: 'held' }, { awaits: ['write'] }],
  });
  const [build, write, tweet] = first.json;

  const edited = {
    build: { to: 'docs', text: 'Build it again' },
    write: { ...steps.write, text: 'Write it up' },
  };
  const second = await run({ due: '2h', steps: edited });
  expect(second.exitCode).toBe(7);
  expect(second.json).toMatchObject([
    { id: build.id },
    { id: write.id, due: write.due, preview: 'Write it up' },
  ]);
  expect((await fleet.readback(['receipt', tweet.id, '--json'])).json).toMatchObject([
    { status: 'cancelled' },
  ]);
  expect(notices().filter(({ cause }) => cause === 'plan-stuck')).toMatchObject([{ id: build.id }]);
  expect((await fleet.readback(['report', '--plan', 'night'])).stdout).toMatch(
    new RegExp(
      `^night: 0 of 2 answered, and nothing more can go\n! build .*\n! └ write .*\n\nTo go on:\n  readback resume ${build.id}\n$`,
    ),
  );

  // With the failed step out of the file, the rest goes.
  const rest = { write: { to: 'docs', text: 'Write it up' } };
  expect(await run({ due: '3h', steps: rest }, '--wait')).toMatchObject({
    exitCode: 0,
    json: [{ id: write.id }],
  });
  expect([api.received(), docs.received()]).toEqual([['Build it'], ['Write it up']]);
  expect(notices().filter(({ cause }) => cause === 'plan-ended')).toHaveLength(1);
});

test('on a terminal, --wait draws its tree in place, also where the plan is taller than the screen', async () => {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'claude', { turns: [{}, { ends: 'hang' }] });
  const steps = Object.fromEntries([...'abcd'].map((name) => [name, { to: 'api', text: `Do ${name}` }]));
  const run = [
    process.execPath,
    join(fleet.dist, 'readback.js'),
    'run',
    writePlan(fleet, { steps }),
    '--wait',
  ];
  const env = { READBACK_HOME: fleet.env.READBACK_HOME };
  const pane = await fleet.open('run', ['sh', '-c', '"$@"; echo "exit $?"; cat', 'sh', ...run], {
    env,
    height: 4,
  });
  const everDrawn = () => fleet.tmux('capture-pane', '-p', '-S', '-', '-t', pane.pane);

  await pane.shows(/^night: 1 of 4 answered\n◐ b +api +working.*\n✉ c /m);
  await api.finishTurn();
  await pane.shows('exit 0');

  expect((await everDrawn()).replace(/^.*?(?=^night)/ms, '').match(/^\S+ \S+/gm)).toEqual([
    'night: 4',
    ...['✓ a', '✓ b', '✓ c', '✓ d'],
    'exit 0',
  ]);
});

test('a step is held if an answer that it quotes was cut, or makes it too long', async () => {
  const fleet = await startFleet();
  const [, docs] = await Promise.all([
    fleet.standIn('api', 'claude', { turns: [{ reply: 'Word. '.repeat(100) }, { reply: 'The start' }] }),
    fleet.standIn('docs', 'claude', { turns: [] }),
  ]);
  const asked = { whole: { to: 'api', text: 'List them' }, cut: { to: 'api', text: 'List more' } };
  const steps = { ...asked, flood: { to: 'docs', text: '{{answer.whole}}'.repeat(2000) } };
  async function run(steps: object) {
    const { exitCode, json } = await fleet.readback(['run', writePlan(fleet, { steps }), '--wait', '--json']);
    return { exitCode, ...Object.fromEntries(json.map((row) => [row.step, row])) };
  }
  const { exitCode, flood, cut } = await run(steps);
  expect(exitCode).toBe(7);
  expect(flood).toMatchObject({ reason: 'held', remedy: `readback edit ${flood.id}` });
  expect(await fleet.readback(['retry', flood.id])).toMatchObject({ exitCode: 2 });

  // In place of an answer of over 1 MiB, which a stand-in takes long to draw.
  const { db, messages } = new MailLedger(fleet.env.READBACK_HOME);
  const { progress } = messages.get(cut.id);
  const changes = { progress: { ...progress, answer: { ...progress.answer, isCut: true } } };
  messages.apply(cut.id, { type: 'amended', at: Date.now(), changes });
  db.close();
  await fleet.readback(['edit', flood.id, 'Be brief']);
  const { quote } = await run({ ...steps, quote: { to: 'docs', text: 'Read: {{answer.cut}}' } });
  expect(quote).toMatchObject({ reason: 'held', detail: expect.stringContaining('which was cut') });
  expect(docs.received()).toEqual(['Be brief']);

  expect(await fleet.readback(quote.remedy.split(' ').slice(1))).toMatchObject({ exitCode: 0 });
  expect(docs.received()).toEqual(['Be brief', 'Read: The start']);
});

test('a check that cannot run is replaced, by the file or by edit, and its agent is not prompted again', async () => {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'claude', { turns: [] });
  const plan = (check: string) =>
    writePlan(fleet, {
      steps: { a: { to: 'api', text: 'A', check }, b: { to: 'api', text: 'B', after: 'a' } },
    });
  const run = (file: string) => fleet.readback(['run', file, '--wait', '--json']);
  const [a, b] = (await run(plan('npm-tset'))).json;
  expect([a.remedy, b.reason]).toEqual([`readback edit ${a.id} --check COMMAND`, 'held']);
  expect(await fleet.readback(['edit', a.id, 'More', '--check', 'true'])).toMatchObject({ exitCode: 2 });

  await fleet.readback(['edit', a.id, '--check', 'other-slip']);
  expect((await fleet.readback(['reply', a.id, '--wait', '30s'])).stderr).toContain(
    '`other-slip` exited 127',
  );
  expect((await fleet.readback(['run', plan('cat > checked'), '--dry-run'])).stdout).toContain(
    'new check: cat',
  );
  expect(await run(plan('cat > checked'))).toMatchObject({ exitCode: 0, json: [{ id: a.id }, { id: b.id }] });
  expect(readFileSync(join(api.folder, 'checked'), 'utf8')).toContain('Noted.');
  expect(api.received()).toEqual(['A', 'B']);
});

test('cancel --plan and --fresh withdraw what is left', async () => {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'claude');
  await api.draft('half a thought');
  const file = writePlan(fleet, { steps: { a: { to: 'api', text: 'A' }, b: { to: 'api', text: 'B' } } });
  const first = await fleet.readback(['run', file, '--json']);
  expect(first.exitCode).toBe(0);
  expect(first.stderr).toMatch(/api has text in its box.*\n.*No alarm can reach you/);
  // The second waits its turn as planned mail, and so is never overdue behind a long first step.
  expect(first.json.map(({ reason }) => reason)).toEqual(['released', 'after']);
  await fleet.readback(['run', file, '--fresh']);
  const statuses = async () => (await fleet.readback(['log', '--json'])).json.map(({ status }) => status);
  expect(await statuses()).toEqual(['cancelled', 'cancelled', 'inbox', 'inbox']);

  expect((await fleet.readback(['completion', 'fish', '--line', 'readback cancel --plan n'])).stdout).toBe(
    `words\nnight\t${file}\n`,
  );
  expect(await fleet.readback(['cancel', '--plan', 'nihgt'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean "night"?'),
  });
  expect((await fleet.readback(['cancel', '--plan', 'night.toml'])).exitCode).toBe(0);
  expect(await statuses()).toEqual(Array(4).fill('cancelled'));
  expect(api.bytes()).toBe('');
});

test('a fault that takes a look at the agents is refused with its place, and nothing is started or recorded', async () => {
  const fleet = await startFleet();
  await fleet.standIn('docs', 'claude');
  await fleet.open('shell', ['sh']);
  const api = { command: `touch ${fleet.dir}/started` };
  const step = { to: 'api', text: 'Go' };
  const faults = [
    [
      { steps: { a: { ...step, to: 'aip' } } },
      /steps\.a\.to: No agent matches "aip"\. The nearest names are: api/,
    ],
    [
      { steps: { a: { ...step, at: '2h', due: '1h' } } },
      /steps\.a: It would be due at .* Set a later due time/,
    ],
    [{ agents: { api, docs: api } }, /agents\.docs: docs already runs in /],
    [{ agents: { api, shell: api } }, /agents\.shell: An agent or a tmux session is already called shell/],
    [{ agents: { api, web: { ...api, cwd: 'nowhere' } } }, /agents\.web: .*nowhere is not a folder/],
    [{ host: 'build1' }, /host: There is no host "build1"/],
  ] as const;
  for (const [fault, words] of faults) {
    const file = writePlan(fleet, { agents: { api }, steps: { a: step }, ...fault });
    expect(await fleet.readback(['run', file, '--json'])).toMatchObject({
      exitCode: 2,
      json: [{ error: 'bad-plan', detail: expect.stringMatching(words) }],
    });
  }
  expect(existsSync(join(fleet.dir, 'started'))).toBe(false);

  const ended = await fleet.readback(['run', writePlan(fleet, { agents: { api }, steps: { a: step } })]);
  expect(ended).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('agents.api did not start') });
  expect((await fleet.readback(['log', '--json'])).json).toEqual([]);
});

test('run warns of a quote that would stay as it is written, and of no other braces', async () => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'claude');
  const steps = {
    a: { to: 'api', text: 'Fill in {{ user.name }}, {{ answers.length }} and {{a}}' },
    b: { to: 'api', text: '{{answer.a}} and {{Answers.a}}' },
    c: { to: 'api', text: '{{ steps.a.answer }}' },
    d: { to: 'api', text: 'Go', check: 'test -n "{{answer.a}}"' },
  };
  const { exitCode, stderr } = await fleet.readback(['run', writePlan(fleet, { steps }), '--dry-run']);
  expect(exitCode).toBe(0);
  expect(stderr.split('\n').filter((line) => line.includes('{{'))).toEqual([
    expect.stringContaining(
      'steps.b: {{Answers.a}} is not filled in. To quote that answer, write {{answer.a}}',
    ),
    expect.stringContaining('steps.c: {{ steps.a.answer }} is not filled in'),
    expect.stringContaining('steps.d: {{answer.a}} is not filled in, since it is in a check'),
  ]);
});
