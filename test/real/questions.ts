// How each real agent's model asks a question of its own.
import { call } from '../endings/endings.ts';
import type { LaunchOptions } from './launch.ts';
import { PLAN_FILE, type Reply, say } from './script.ts';

export interface Question {
  header: string;
  question: string;
  labels: string[];
  /** It takes any number of its options. */
  several?: boolean;
}

/** The form that most agents share. `more` gives the fields that are the agent's own. */
const form = (questions: Question[], more: (question: Question) => object) => ({
  questions: questions.map((each) => ({
    question: each.question,
    header: each.header,
    options: each.labels.map((label) => ({ label, description: `Take ${label.length} steps` })),
    ...more(each),
  })),
});
const flagged =
  (flag: string) =>
  ({ several = false }: Question) => ({ [flag]: several });
const idOf = ({ header }: Question) => ({ id: header.toLowerCase() });

function copilotField({ header, question, labels, several }: Question) {
  const one = { type: 'string', enum: labels };
  return [header.toLowerCase(), { title: question, ...(several ? { type: 'array', items: one } : one) }];
}

export const ASKS: Record<string, (questions: Question[]) => Reply> = {
  claude: (all) => call('AskUserQuestion', form(all, flagged('multiSelect'))),
  codex: (all) => call('message_user.request_user_input', form(all, idOf)),
  grok: (all) => call('ask_user_question', form(all, flagged('multi_select'))),
  gemini: (all) =>
    call(
      'ask_user',
      form(all, (each) => ({ type: 'choice', ...flagged('multiSelect')(each) })),
    ),
  opencode: (all) => call('question', form(all, flagged('multiple'))),
  copilot: (all) =>
    call('ask_user', {
      message: 'I need to know more.',
      requestedSchema: { properties: Object.fromEntries(all.map(copilotField)) },
    }),
  qwen: (all) => call('ask_user_question', form(all, flagged('multiSelect'))),
  kimi: (all) => call('AskUserQuestion', form(all, flagged('multi_select'))),
  omp: (all) =>
    call('ask', { i: 'Ask', ...form(all, (each) => ({ ...idOf(each), ...flagged('multi')(each) })) }),
  kilo: (all) => call('question', form(all, flagged('multiple'))),
  cline: ([{ question, labels }]) => call('ask_question', { question, options: labels }),
};

/** The agents whose model can also ask for a text, with no options. */
export const ASKS_FOR_TEXT: Record<string, (question: string) => Reply> = {
  gemini: (question) =>
    call('ask_user', { questions: [{ question, header: 'Name', type: 'text', placeholder: 'e.g. shop' }] }),
  copilot: (title) =>
    call('ask_user', {
      message: 'I need to know more.',
      requestedSchema: { properties: { name: { type: 'string', title } } },
    }),
};

export const STORE: Question = {
  header: 'Store',
  question: 'Which database?',
  labels: ['Postgres', 'SQLite'],
};
export const CHECKS: Question = {
  header: 'Checks',
  question: 'Which checks shall run?',
  labels: ['Lint', 'Types', 'Fuzz'],
  several: true,
};
export const REGION: Question = {
  header: 'Region',
  question: 'Where shall it run?',
  labels: ['Oslo', 'Lima'],
};

export interface PlanMode {
  launch?: LaunchOptions;
  /** The replies by which its model offers this plan. */
  offers: (plan: string) => Reply[];
  /** The start of the label that approves it, and what the model is then told. */
  approve: [label: string, told: RegExp];
}

/** opencode, oh-my-pi and Cline offer no plan in a dialog. */
export const PLAN_MODES: Record<string, PlanMode> = {
  claude: {
    launch: { args: ['--permission-mode', 'plan'], ready: /plan mode/ },
    offers: (content) => [call('Write', { file_path: PLAN_FILE, content }), call('ExitPlanMode', {})],
    approve: ['Yes, manually', /approved/i],
  },
  codex: {
    offers: (plan) => [say(`<proposed_plan>\n${plan}\n</proposed_plan>`)],
    approve: ['Yes, implement', /Implement the plan/],
  },
  grok: {
    offers: (content) => [
      call('enter_plan_mode', {}),
      call('write', { file_path: PLAN_FILE, content }),
      call('exit_plan_mode', {}),
    ],
    approve: ['Approve', /has been approved/],
  },
  gemini: {
    launch: { args: ['--approval-mode', 'plan'] },
    offers: (content) => [
      call('write_file', { file_path: 'plan.md', content }),
      call('exit_plan_mode', { plan_filename: 'plan.md' }),
    ],
    approve: ['Yes, manually', /Plan approved/],
  },
  copilot: {
    launch: { args: ['--allow-all', '--plan'] },
    offers: (summary) => [call('exit_plan_mode', { summary })],
    approve: ['Accept plan and continue in Interactive', /Plan approved/i],
  },
  qwen: {
    launch: { args: ['--approval-mode', 'plan'], ready: /plan mode/i },
    offers: (plan) => [call('exit_plan_mode', { plan })],
    approve: ['Yes, and manually', /approved/i],
  },
  kimi: {
    launch: { args: ['--plan'] },
    offers: (content) => [call('Write', { path: PLAN_FILE, content }), call('ExitPlanMode', {})],
    approve: ['Approve', /Approved Plan|plan approved|Exited plan mode/i],
  },
  kilo: {
    launch: { args: ['--agent', 'plan'], ready: /Plan +· mock-model/ },
    offers: (content) => [
      call('write', { filePath: '.kilo/plans/lexer.md', content }),
      call('plan_exit', { path: '.kilo/plans/lexer.md' }),
    ],
    approve: ['Continue here', /Implement the plan/i],
  },
};
