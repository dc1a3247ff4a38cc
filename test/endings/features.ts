import { described } from '../real/agent.ts';
import type { LaunchOptions } from '../real/launch.ts';
import { call, type Ending, job } from './endings.ts';
import { type Reply, SUBTASK, say } from './model.ts';

const PROMISE = say('The tests are running. I will report.');
/** Not every agent wakes its model when background work ends. */
const REPORT = say('The result is in: 3 tests fail.', { optional: true });
const DAY_SECONDS = 86_400;
const QUESTION = {
  question: 'Which part shall I change?',
  header: 'Part',
  options: ['Parser', 'Lexer'].map((label) => ({ label, description: `Change the ${label}` })),
};

const backgroundShell = (tool: string, input: object): Ending => ({
  replies: [call(tool, input), PROMISE, REPORT],
  hasJob: true,
  calmMs: 2500,
});

const backgroundAgent = (tool: string, input: object): Ending => ({
  replies: [call(tool, input), PROMISE, REPORT],
  subagent: say('I counted 3 failing tests.', { takesMs: 4000 }),
  calmMs: 2500,
});

const asks = (tool: string, input: object): Ending => ({
  replies: [call(tool, input)],
  rests: { sign: /Which part shall I change/, outcome: 'blocked', because: 'dialog' },
  spoils: true,
});

const limited = (fault: Reply['fault'], resetsIn: number, more: Partial<Ending> = {}): Ending => ({
  replies: [{ fault, resetsIn, lasts: true }],
  spoils: true,
  ...more,
});

/** Sends the agent on at its first stop only. */
const STOP_HOOK = `#!/bin/sh
cat >/dev/null
[ -e "$0.ran" ] && echo '{}' && exit
touch "$0.ran"
echo '{"decision":"block","reason":"Run the linter too."}'
`;

const stopHook = (file: string, more: LaunchOptions = {}): Ending => ({
  replies: [say('The tests pass.'), say('The linter passes too.')],
  setUp: {
    files: ({ home }) => ({
      'hook.sh': STOP_HOOK,
      [file]: { hooks: { Stop: [{ hooks: [{ type: 'command', command: `${home}/hook.sh` }] }] } },
    }),
    ...more,
  },
});

const SUBSCRIBED: LaunchOptions = { env: { ANTHROPIC_AUTH_TOKEN: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy' } };
const WORKFLOW = `export const meta = { name: 'count', description: 'Count failures' }\nreturn await agent('${SUBTASK}')`;
const PLAN = '1. Mend the lexer.\n2. Run the tests.';
const SUMMARY = 'Mended the lexer, and all tests pass.';

/** The endings that need a tool, a mode or a subscription of one agent's own. */
export const FEATURE_ENDINGS: Record<string, Record<string, Ending>> = {
  claude: {
    'background-shell': backgroundShell('Bash', { command: job(4), run_in_background: true }),
    'background-agent': backgroundAgent('Agent', { description: 'Count', prompt: SUBTASK }),
    workflow: backgroundAgent('Workflow', { script: WORKFLOW }),
    question: asks('AskUserQuestion', { questions: [{ ...QUESTION, multiSelect: false }] }),
    'stop-hook': stopHook('.claude/settings.json'),
    'usage-limit': limited('claude-five-hour', 3600, {
      setUp: SUBSCRIBED,
      rests: { sign: /continu\w+ automatically/i, outcome: 'blocked', because: 'usage-limit' },
      calmMs: 2500,
    }),
    'weekly-limit': limited('claude-weekly', 3 * DAY_SECONDS, { setUp: SUBSCRIBED }),
    'out-of-credits': limited('claude-out-of-credits', 9 * DAY_SECONDS, { setUp: SUBSCRIBED }),
    'spend-limit': limited('claude-org-spend', 9 * DAY_SECONDS, { setUp: SUBSCRIBED }),
  },
  codex: {
    'background-shell': backgroundShell('exec_command', { cmd: job(4), yield_time_ms: 250 }),
    'background-agent': backgroundAgent('multi_agent_v1.spawn_agent', { message: SUBTASK }),
    goal: {
      replies: [
        call('goals.create_goal', { objective: 'Make the tests pass' }),
        say('I have set the goal, and will work on it.'),
        call('goals.update_goal', { status: 'complete' }, { takesMs: 2000 }),
        say('The goal is met.'),
      ],
    },
    'usage-limit': limited('codex-plan', 3600, { spoils: false }),
    'spend-limit': limited('codex-spend-cap', 9 * DAY_SECONDS),
    plan: {
      before: ['BTab'],
      replies: [say(`<proposed_plan>\n${PLAN}\n</proposed_plan>`, { answer: PLAN })],
      spoils: true,
    },
    'stop-hook': stopHook('.codex/hooks.json', { args: ['--dangerously-bypass-hook-trust'] }),
  },
  gemini: {
    'usage-limit': limited('gemini-daily', 0, {
      rests: { sign: /Stop/, outcome: 'blocked', because: 'usage-limit' },
    }),
  },
  grok: {
    'background-shell': backgroundShell('run_terminal_command', { ...described(job(4)), background: true }),
    'background-agent': backgroundAgent('spawn_subagent', {
      description: 'Count',
      prompt: SUBTASK,
      background: true,
    }),
  },
  copilot: {
    'background-shell': backgroundShell('bash', { ...described(job(4)), mode: 'async' }),
    'background-agent': backgroundAgent('task', {
      name: 'count',
      description: 'Count',
      prompt: SUBTASK,
      agent_type: 'general-purpose',
      mode: 'background',
    }),
    autopilot: {
      setUp: { args: ['--allow-all', '--autopilot'] },
      replies: [call('task_complete', { summary: SUMMARY }, { answer: SUMMARY })],
    },
  },
  kilo: {
    'background-agent': backgroundAgent('task', {
      description: 'Count',
      prompt: SUBTASK,
      subagent_type: 'general',
      background: true,
    }),
  },
};
