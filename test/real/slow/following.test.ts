import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { call } from '../../endings/endings.ts';
import { say } from '../script.ts';
import { writeFiles } from '../settings.ts';
import { scriptedAgent } from './scripted-agent.ts';

const SERVER = `node -e "require('http').createServer().listen(0, '127.0.0.1'); setInterval(() => console.log(Date.now()), 300)"`;
const UNTIL_GO = 'until [ -e go ]; do sleep 1; done; echo 3 tests fail; exit 1';
/** Uses about a tenth of a core, and prints nothing. */
const SILENT_WORK = `node -e "setInterval(() => { for (const end = Date.now() + 30; Date.now() < end; ); if (require('fs').existsSync('go')) process.exit() }, 300)"`;
const STALL_AFTER_MS = 6000;
const PATIENT = { interval: 1500, timeout: 90_000 };

const AGENTS = {
  claude: {
    options: {},
    run: (command: string, isLeft: boolean) => call('Bash', { command, run_in_background: isLeft }),
    report: 'The result is in: 3 tests fail.',
  },
  codex: {
    // With its daemon, as it runs by default.
    options: { command: ['codex'] },
    run: (cmd: string, isLeft: boolean) =>
      call('exec_command', { cmd, yield_time_ms: isLeft ? 250 : 30_000 }),
    report: 'I will report.',
  },
};

describe.each(['claude', 'codex'] as const)('%s', (kind) => {
  const { options, run, report } = AGENTS[kind];

  test('a background shell holds its work, and a server does not', async () => {
    const { fleet, pane, brief } = await scriptedAgent(kind, options);
    const tests = await brief([run(UNTIL_GO, true), say('I will report.'), say(report)]);
    await expect.poll(tests.receipt, PATIENT).toMatchObject({ outcome: 'working', waitsFor: 'background' });
    expect(await fleet.readback(['wait', kind, '--timeout', '12s'])).toMatchObject({ exitCode: 124 });
    expect(await tests.receipt()).toMatchObject({ outcome: 'working' });
    await writeFiles(pane.cwd, { go: '' });
    await expect.poll(tests.receipt, PATIENT).toMatchObject({ outcome: 'answered' });
    expect((await fleet.readback(['reply', tests.sent.id])).stdout).toContain(report);

    const server = await brief([run(SERVER, true), say('The server is up.')]);
    await expect.poll(server.receipt, PATIENT).toMatchObject({ outcome: 'answered' });
    expect((await fleet.readback(['reply', server.sent.id])).stdout).toBe('The server is up.\n');
    expect(await fleet.readback(['wait', kind, '--timeout', '60s'])).toMatchObject({ exitCode: 0 });
  });

  test('a silent tool that works is no stall, and a stream that hangs is one', async () => {
    const { fleet, pane, brief } = await scriptedAgent(kind, options);
    await writeFiles(fleet.env.HOME, {
      '.config/readback/config.toml': { stall_after: `${STALL_AFTER_MS}ms` },
    });
    const { sent, receipt } = await brief([run(SILENT_WORK, false), say('And so\n', { stream: 'hang' })]);
    const stalls = new Set();
    const progressMs = async () => {
      const { stall, progressAt } = await receipt();
      stalls.add(stall);
      return progressAt - sent.evidence.at;
    };
    await expect.poll(progressMs, PATIENT).toBeGreaterThan(3 * STALL_AFTER_MS);
    expect([...stalls]).toEqual([null]);
    await writeFiles(pane.cwd, { go: '' });
    await expect.poll(receipt, PATIENT).toMatchObject({ outcome: 'working', stall: 'model' });
    expect((await fleet.readback(['alarms', '--json'])).json).toMatchObject([{ cause: 'stalled' }]);
  });
});

test('Claude is followed into a plan with a clear context, and into a worktree', async () => {
  const settings = { showClearContextOnPlanAccept: true, plansDirectory: 'plans' };
  const { fleet, pane, brief, git } = await scriptedAgent('claude', {
    projectFiles: { '.claude/settings.json': settings },
  });
  await git('commit', '--allow-empty', '-m', 'Begin');
  const replyOf = async ({ sent, receipt }) => {
    await expect.poll(receipt, PATIENT).toMatchObject({ outcome: 'answered' });
    return (await fleet.readback(['reply', sent.id, '--json'])).json[0];
  };
  const plan = await brief([
    call('EnterPlanMode', {}),
    call('ExitPlanMode', {}, { takesMs: 5000 }),
    call('EnterWorktree', { name: 'fix' }),
    say('The lexer is mended.'),
  ]);
  const planFile = () => /plans\/[\w-]+\.md/.exec(plan.requests.map(({ got }) => got).join())?.[0];
  await expect.poll(planFile).toBeDefined();
  await writeFiles(pane.cwd, { [planFile()]: '1. Mend the lexer.' });
  await pane.shows('1. Yes, clear context');
  await expect.poll(plan.receipt, PATIENT).toMatchObject({ outcome: 'blocked' });
  await pane.press('Enter');

  expect(await replyOf(plan)).toMatchObject({ answer: 'The lexer is mended.', answerSource: 'transcript' });
  expect(existsSync(join(pane.cwd, '.claude/worktrees/fix'))).toBe(true);
});

test("Codex's /review and /goal are answered, and so is a turn that its daemon finishes alone", async () => {
  const { fleet, pane, brief } = await scriptedAgent('codex', AGENTS.codex.options);
  const replyOf = async ({ sent, receipt }) => {
    await expect.poll(receipt, PATIENT).toMatchObject({ status: 'delivered', outcome: 'answered' });
    return (await fleet.readback(['reply', sent.id])).stdout;
  };
  const review = {
    findings: [],
    overall_correctness: 'patch is correct',
    overall_explanation: 'No bugs.',
    overall_confidence_score: 1,
  };
  expect(await replyOf(await brief([say(JSON.stringify(review), { takesMs: 2000 })], '/review '))).toBe(
    'No bugs.\n',
  );
  const goal = [
    say('Begun.'),
    call('goals.update_goal', { status: 'complete' }, { takesMs: 3000 }),
    say('Met.'),
  ];
  expect(await replyOf(await brief(goal, '/goal '))).toBe('Begun.\n\nMet.\n');

  const alone = await brief([AGENTS.codex.run(`touch begun; ${UNTIL_GO}`, false), say('Finished alone.')]);
  await expect.poll(() => existsSync(join(pane.cwd, 'begun'))).toBe(true);
  await fleet.tmux('kill-session', '-t', 'codex');
  await expect
    .poll(async () => (await fleet.readback(['ls', '--json'])).json)
    .toMatchObject([{ state: 'exited' }]);
  expect(await alone.receipt()).toMatchObject({ outcome: 'working' });
  await writeFiles(pane.cwd, { go: '' });
  expect(await replyOf(alone)).toBe('Finished alone.\n');
});
