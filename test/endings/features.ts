// Endings that need a question tool, a hook or a mode.
import type { RealAgent } from '../real/agent.ts';
import { PLAN_FILE, type Reply, say } from '../real/script.ts';
import { call, type Ending } from './endings.ts';

const IN_DIALOG = { outcome: 'blocked', because: 'dialog' } as const;

const ASKED = 'Which part shall I change?';
const PARTS = ['Parser', 'Lexer'];
const CHOICE = {
  question: ASKED,
  header: 'Part',
  options: PARTS.map((label) => ({ label, description: `Change the ${label}` })),
};
const questions = (more = {}) => ({ questions: [{ ...CHOICE, ...more }] });

const QUESTIONS: Record<string, Reply> = {
  claude: call('AskUserQuestion', questions({ multiSelect: false })),
  codex: call('message_user.request_user_input', questions({ id: 'part' })),
  grok: call('ask_user_question', questions()),
  gemini: call('ask_user', questions({ type: 'choice' })),
  opencode: call('question', questions()),
  copilot: call('ask_user', {
    message: ASKED,
    requestedSchema: { properties: { part: { type: 'string', enum: PARTS } } },
  }),
  qwen: call('ask_user_question', questions()),
  kimi: call('AskUserQuestion', questions()),
  omp: call('ask', { i: 'Ask', ...questions({ id: 'part' }) }),
  kilo: call('question', questions()),
  cline: call('ask_question', { question: ASKED, options: PARTS }),
};

const GO_ON = 'Run the linter too.';
/** Sends the agent on at its first stop only. */
const HOOK_SCRIPT = `#!/bin/sh
cat >/dev/null
[ -e "$0.ran" ] && echo '{}' && exit
touch "$0.ran"
echo '{"decision":"block","reason":"${GO_ON}"}'
`;
const HOOK = 'sh $HOME/hook.sh';
const hooksOn = (event: string) => ({
  hooks: { [event]: [{ hooks: [{ type: 'command', command: HOOK }] }] },
});
const extension = (event: string, action: string) =>
  `let stops = 0;\nexport default (pi) => pi.on('${event}', () => (stops++ ? undefined : ${action}));\n`;

const STOP_HOOKS: Record<string, { files: object; args?: string[] }> = {
  claude: { files: { '.claude/settings.json': hooksOn('Stop') } },
  codex: { files: { '.codex/hooks.json': hooksOn('Stop') }, args: ['--dangerously-bypass-hook-trust'] },
  grok: { files: { '.grok/hooks/stop.json': hooksOn('Stop') } },
  gemini: { files: { '.gemini/settings.json': hooksOn('AfterAgent') } },
  copilot: {
    files: {
      '.copilot/hooks/stop.json': { version: 1, hooks: { agentStop: [{ type: 'command', bash: HOOK }] } },
    },
  },
  pi: {
    files: {
      '.pi/agent/extensions/stop.ts': extension(
        'agent_end',
        `pi.sendMessage({ customType: 'stop', content: '${GO_ON}', display: true }, { deliverAs: 'followUp', triggerTurn: true })`,
      ),
    },
  },
  qwen: { files: { '.qwen/settings.json': hooksOn('Stop') } },
  kimi: {
    files: {
      '.kimi-code/config.toml': {
        hooks: [{ event: 'Stop', command: `${HOOK} | grep -o '${GO_ON}' >&2 && exit 2; exit 0` }],
      },
    },
  },
  omp: {
    files: {
      '.omp/agent/extensions/stop.ts': extension('session_stop', `{ decision: 'block', reason: '${GO_ON}' }`),
    },
  },
};

const PLAN = '1. Mend the lexer.\n2. Run the tests.';
const SUMMARY = 'Mended the lexer, and all tests pass.';
const COMPLETES = call('task_complete', { summary: SUMMARY }, { answer: SUMMARY });

interface PlanMode extends Pick<Ending, 'setUp' | 'before' | 'prefix' | 'replies'> {
  /** What shows while it asks for approval, where it does. */
  asks?: RegExp;
  approveKey?: string;
}

const CLAUDE_PLAN: PlanMode = {
  setUp: { args: ['--permission-mode', 'plan'], ready: /plan mode/ },
  replies: [call('Write', { file_path: PLAN_FILE, content: PLAN }), call('ExitPlanMode', {})],
  asks: /Would you like to proceed/,
};

const PLAN_MODES: Record<string, PlanMode> = {
  claude: CLAUDE_PLAN,
  grok: {
    replies: [
      call('enter_plan_mode', {}),
      call('write', { file_path: PLAN_FILE, content: PLAN }),
      call('exit_plan_mode', {}),
    ],
    asks: /request changes/i,
    approveKey: 'a',
  },
  gemini: {
    setUp: { args: ['--approval-mode', 'plan'] },
    replies: [
      call('write_file', { file_path: 'plan.md', content: PLAN }),
      call('exit_plan_mode', { plan_filename: 'plan.md' }),
    ],
    asks: /Ready to start/,
  },
  opencode: { setUp: { args: ['--agent', 'plan'], ready: /Plan · mock-model/ }, replies: [say(PLAN)] },
  copilot: {
    setUp: { args: ['--allow-all', '--plan'] },
    replies: [call('exit_plan_mode', { summary: PLAN })],
    asks: /Accept plan/i,
    // The first choice turns on autopilot.
    approveKey: '2',
  },
  qwen: {
    setUp: { args: ['--approval-mode', 'plan'], ready: /plan mode/i },
    replies: [call('exit_plan_mode', { plan: PLAN })],
    asks: /Would you like to proceed/,
  },
  kimi: {
    setUp: { args: ['--plan'] },
    replies: [call('Write', { path: PLAN_FILE, content: PLAN }), call('ExitPlanMode', {})],
    asks: /1\. Approve/,
  },
  kilo: { setUp: { args: ['--agent', 'plan'], ready: /Plan +· mock-model/ }, replies: [say(PLAN)] },
  cline: { setUp: { command: ['cline', '--plan'] }, replies: [say(PLAN)] },
};

const approved = ({
  asks,
  approveKey = 'Enter',

  replies,
  ...mode
}: PlanMode): Ending => ({
  ...mode,
  replies: [...replies, say(SUMMARY)],
  acts: [{ sign: asks, keys: [approveKey] }],
  spoils: true,
});

function planEndings(mode: PlanMode): Record<string, Ending> {
  const { asks, ...rest } = mode;
  if (!asks) return { plan: { ...rest, spoils: true } };
  return {
    plan: { ...rest, rests: { sign: asks, ...IN_DIALOG }, spoils: true },
    'plan-approved': approved(mode),
  };
}

const AUTOPILOT = { args: ['--allow-all', '--autopilot'] };
const REVIEW = {
  findings: [],
  overall_correctness: 'patch is correct',
  overall_explanation: 'The change is sound.',
  overall_confidence_score: 0.9,
};

const OTHERS: Record<string, Record<string, Ending>> = {
  claude: {
    'plan-clears-context': approved({
      ...CLAUDE_PLAN,
      setUp: {
        ...CLAUDE_PLAN.setUp,
        files: { '.claude/settings.json': { showClearContextOnPlanAccept: true } },
      },
    }),
    worktree: {
      replies: [
        call('Bash', {
          command: 'git -c user.name=Mock -c user.email=mock@example.com commit -qm Begin --allow-empty',
        }),
        call('EnterWorktree', { name: 'lexer' }),
        say(SUMMARY),
      ],
      spoils: true,
    },
  },
  codex: {
    plan: {
      before: ['BTab'],
      replies: [say(`<proposed_plan>\n${PLAN}\n</proposed_plan>`, { answer: PLAN })],
      spoils: true,
    },
    question: {
      before: ['BTab'],
      replies: [QUESTIONS.codex],
      rests: { sign: /Change the Lexer/, ...IN_DIALOG },
      spoils: true,
    },
    review: {
      prefix: '/review ',
      replies: [say(JSON.stringify(REVIEW), { answer: REVIEW.overall_explanation, takesMs: 1500 })],
    },
  },
  copilot: {
    autopilot: { setUp: AUTOPILOT, replies: [COMPLETES] },
    'autopilot-after-words': {
      setUp: AUTOPILOT,
      replies: [say('I have made a start.'), { ...COMPLETES, takesMs: 2000 }],
    },
  },
};

export function featureEndings({ kind }: RealAgent): Record<string, Ending> {
  const hook = STOP_HOOKS[kind];
  return {
    ...(kind in QUESTIONS && {
      question: {
        replies: [QUESTIONS[kind]],
        rests: { sign: new RegExp(ASKED.slice(0, -1)), ...IN_DIALOG },
        calmMs: 2500,
        spoils: true,
      },
    }),
    ...(hook && {
      'stop-hook': {
        setUp: { ...hook, files: { 'hook.sh': HOOK_SCRIPT, ...hook.files } },
        replies: [say('The tests pass.'), say('The linter passes too.')],
        calmMs: 3000,
      },
    }),
    ...(kind in PLAN_MODES && planEndings(PLAN_MODES[kind])),
    ...OTHERS[kind],
  };
}
