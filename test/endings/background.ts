// Work that outlives the turn that began it: shells, subagents, workflows, timers and goals.
import { described, type RealAgent } from '../real/agent.ts';
import { type Reply, SUBTASK, say, TASK_ID } from '../real/script.ts';
import { call, type Ending, job } from './endings.ts';

const PROMISE = say('The tests are running. I will report.');
/** Not every agent wakes its model when background work ends. */
const REPORT = say('The result is in: 3 tests fail.', { optional: true });
const RUN_ENDED = say('The run has ended.', { optional: true });
const REACTION = say('The earlier tests have ended.', { optional: true, answer: '' });
const COUNTED = 'I counted 3 failing tests.';
const TASK = { description: 'Count', prompt: SUBTASK };
const OBJECTIVE = { objective: 'Make the tests pass' };

interface Shell {
  start: (command: string) => Reply;
  stop?: Reply;
  wait?: Reply;
}

const SHELLS: Record<string, Shell> = {
  claude: {
    start: (command) => call('Bash', { command, run_in_background: true }),
    stop: call('TaskStop', { task_id: TASK_ID }),
  },
  codex: {
    start: (cmd) => call('exec_command', { cmd, yield_time_ms: 250, tty: true }),
    stop: call('write_stdin', { session_id: TASK_ID, chars: '\x03' }),
    wait: call('write_stdin', { session_id: TASK_ID, chars: '', yield_time_ms: 10_000 }),
  },
  grok: {
    start: (command) => call('run_terminal_command', { ...described(command), background: true }),
    stop: call('kill_command_or_subagent', { task_id: TASK_ID }),
    wait: call('get_command_or_subagent_output', { task_ids: [TASK_ID], timeout_ms: 10_000 }),
  },
  gemini: { start: (command) => call('run_shell_command', { command, is_background: true }) },
  copilot: {
    start: (command) => call('bash', { ...described(command), mode: 'async' }),
    stop: call('stop_bash', { shellId: TASK_ID }),
    wait: call('read_bash', { shellId: TASK_ID, delay: 10 }),
  },
  qwen: {
    start: (command) => call('run_shell_command', { command, is_background: true }),
    stop: call('tool_call', { name: 'task_stop', arguments: { task_id: TASK_ID } }),
  },
  kimi: {
    start: (command) => call('Bash', { ...described(command), run_in_background: true }),
    stop: call('TaskStop', { task_id: TASK_ID }),
    wait: call('WaitFor', { task_id: TASK_ID, timeout: 10 }),
  },
  omp: {
    start: (command) => call('bash', { i: 'Test', command, async: true }),
    stop: call('hub', { i: 'Stop', op: 'cancel', ids: [TASK_ID] }),
    wait: call('hub', { i: 'Wait', op: 'wait', ids: [TASK_ID] }),
  },
  opencode2: { start: (command) => call('shell', { command, background: true }) },
  kilo: {
    start: (command) => call('background_process', { action: 'start', command }),
    stop: call('background_process', { action: 'stop', id: TASK_ID }),
  },
};

const SUBAGENTS: Record<string, Reply[]> = {
  claude: [call('Agent', TASK)],
  codex: [call('multi_agent_v1.spawn_agent', { message: SUBTASK })],
  grok: [call('spawn_subagent', { ...TASK, background: true })],
  copilot: [call('task', { ...TASK, name: 'count', agent_type: 'general-purpose', mode: 'background' })],
  qwen: [call('agent', { ...TASK, subagent_type: 'general-purpose', run_in_background: true })],
  kimi: [call('Agent', { ...TASK, run_in_background: true })],
  omp: [call('task', { i: 'Count', context: 'Tests', tasks: [{ task: SUBTASK, name: 'Count' }] })],
  opencode2: [call('subagent', { ...TASK, agent: 'general', background: true })],
  kilo: [call('task', { ...TASK, subagent_type: 'general', background: true })],
  cline: [
    call('team_spawn_teammate', { agentId: 'counter', rolePrompt: 'You count.' }),
    call('team_run_task', { agentId: 'counter', task: SUBTASK, runMode: 'async' }),
  ],
};

const runsJob = (start: Reply): Ending => ({ replies: [start, PROMISE, REPORT], hasJob: true, calmMs: 4000 });

/** A monitor can wake the model for its output, and again for its end. */
const monitors = (start: Reply): Ending => ({
  ...runsJob(start),
  replies: [start, PROMISE, REPORT, RUN_ENDED],
});

const delegates = (calls: Reply[], subagent = say(COUNTED)): Ending => ({
  replies: [...calls, PROMISE, REPORT],
  subagent: { ...subagent, takesMs: 4000 },
  calmMs: 4000,
  limitMs: 40_000,
});

const wakes = (schedule: Reply): Ending => ({
  replies: [schedule, PROMISE, { ...REPORT, optional: false }],
  limitMs: 180_000,
  spoils: true,
});

const pursues = (create: Reply, complete: Reply): Ending => ({
  replies: [
    create,
    say('I have set the goal, and will work on it.'),
    { ...complete, takesMs: 2000 },
    say('The goal is met.', { optional: true }),
  ],
  spoils: true,
});

const CLAUDE_WORKFLOW = `export const meta = { name: 'count', description: 'Count failures' }\nreturn await agent('${SUBTASK}')`;
const GROK_WORKFLOW = `let meta = #{ name: "count", description: "Count failures" };\nagent("${SUBTASK}")`;
const FIRST_STEP = say('I have made a start.');
const verdict = (fields: object) => say(JSON.stringify(fields));

const OTHERS: Record<string, Record<string, Ending>> = {
  claude: {
    workflow: delegates([call('Workflow', { script: CLAUDE_WORKFLOW })]),
    monitor: monitors(call('Monitor', { ...described(job(4)), timeout_ms: 60_000, persistent: false })),
    wakeup: wakes(
      call('ScheduleWakeup', { delaySeconds: 60, reason: 'Tests', prompt: 'Look again', noop: false }),
    ),
    goal: {
      prefix: '/goal ',
      replies: [FIRST_STEP, say('The goal is met.', { takesMs: 2000 })],
      verdicts: {
        asks: /stopping condition/i,
        replies: [
          verdict({ ok: false, reason: 'Tests fail.' }),
          verdict({ ok: true, reason: 'Tests pass.' }),
        ],
      },
      spoils: true,
    },
  },
  codex: {
    goal: pursues(call('goals.create_goal', OBJECTIVE), call('goals.update_goal', { status: 'complete' })),
    'goal-by-command': {
      prefix: '/goal ',
      replies: [
        FIRST_STEP,
        call('goals.update_goal', { status: 'complete' }, { takesMs: 2000 }),
        say('The goal is met.'),
      ],
      spoils: true,
    },
  },
  grok: {
    workflow: delegates([call('workflow', { source: { type: 'script', script: GROK_WORKFLOW } })]),
    monitor: monitors(call('monitor', described(job(4)))),
  },
  qwen: {
    monitor: monitors(call('tool_call', { name: 'monitor', arguments: described(job(4)) })),
    goal: {
      prefix: '/goal ',
      replies: [
        FIRST_STEP,
        call('update_goal', { status: 'complete', reason: 'Tests pass.' }, { takesMs: 2000 }),
        say('The goal is met.', { optional: true }),
      ],
      verdicts: { asks: /"proposal"/, replies: [verdict({ decision: 'accept', reason: 'Tests pass.' })] },
      spoils: true,
    },
  },
  kimi: {
    goal: {
      ...pursues(call('CreateGoal', OBJECTIVE), call('UpdateGoal', { status: 'complete' })),
      acts: [{ sign: /Approve CreateGoal/, keys: ['Enter'] }],
    },
  },
  omp: {
    'background-agent': delegates(SUBAGENTS.omp, call('yield', { data: COUNTED })),
    goal: {
      prefix: '/goal ',
      replies: [
        FIRST_STEP,
        call('goal', { i: 'End', op: 'complete' }, { takesMs: 2000 }),
        say('The goal is met.', { optional: true }),
      ],
      calmMs: 2500,
      spoils: true,
    },
  },
  cline: {
    // It sends the model on after each stop, until the run has ended.
    'background-agent': {
      ...delegates([]),
      replies: [...SUBAGENTS.cline, PROMISE, call('team_await_runs', {}), REPORT, RUN_ENDED],
    },
  },
  kilo: { wakeup: wakes(call('schedule_wakeup', { prompt: 'Look again', delay: '10s' })) },
};

function shellEndings({ start, stop, wait }: Shell): Record<string, Ending> {
  const aside = say('That was the same run.', { optional: true });
  return {
    'background-shell': runsJob(start(job(4))),
    ...(stop && {
      'background-shell-stopped': {
        replies: [start(job(30)), stop, say('I stopped the tests: they were not needed.'), aside],
        calmMs: 3000,
      },
    }),
    ...(wait && {
      'background-shell-awaited': {
        replies: [start(job(3)), wait, say('I waited, and 3 tests fail.'), aside],
        hasJob: true,
        calmMs: 3000,
      },
    }),
  };
}

/** An earlier message's task ends while this one is being answered. */
function otherTask(kind: string): Ending {
  const earlier =
    kind === 'kilo'
      ? { replies: [...SUBAGENTS.kilo, PROMISE], subagent: say(COUNTED, { takesMs: 8000 }) }
      : { replies: [SHELLS[kind].start(job(7)), PROMISE] };
  return { earlier, replies: [say('Our own answer is 42.', { takesMs: 8000 }), REACTION], calmMs: 3000 };
}

export const backgroundEndings = ({ kind, alias: name = kind }: RealAgent): Record<string, Ending> => ({
  ...(name in SHELLS && { ...shellEndings(SHELLS[name]), 'other-task': otherTask(name) }),
  ...(name in SUBAGENTS && { 'background-agent': delegates(SUBAGENTS[name]) }),
  ...OTHERS[name],
});
