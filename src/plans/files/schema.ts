import * as z from 'zod';
import { parseDeadline } from '../../system/time.ts';

// The one description of a plan file. It checks the file, and docs/reference/plan-files.md is generated from it.

const WRITE_A_TIME = 'Write a time of day such as "06:00", or a duration such as "2h", in quotes';
const WRITE_A_TABLE = 'Write a table with a name of its own, as in';

const words = (advice: string) =>
  z
    .string(advice)
    .regex(/\S/, advice)
    .regex(/^[^\0]*$/, 'It cannot hold a NUL character');

/** One value may stand for a list of one. */
const oneOrMore = (advice: string, least: number) =>
  z.union([words(advice), z.array(words(advice)).min(least, advice)], advice);

const time = z.string(WRITE_A_TIME).refine((text) => parseDeadline(text, 0) !== undefined, WRITE_A_TIME);

const settings = {
  at: time.optional().describe('A step goes no sooner than this: `"22:00"`, or `"2h"` from the run.'),
  due: time
    .optional()
    .describe('An alarm is raised unless it is answered by then. A time of day is the first one after `at`.'),
  until: time.optional().describe('After this time, neither the step nor a follow-up is typed.'),
  recover: z
    .boolean('Write true or false, with no quotes')
    .optional()
    .describe('`false` turns off [recovery](../plans.md#recover-from-faults), which is on in a plan.'),
};

export const agentSchema = z.strictObject(
  {
    command: oneOrMore('Write the command that starts the agent, as in command = "claude"', 1).describe(
      'A line for the login shell, or a list of a program and its arguments.',
    ),
    cwd: words('Write a folder, such as "~/shop/api"')
      .optional()
      .describe("Where it runs, relative to this file. By default the file's folder."),
    worktree: words('Write the name of a branch')
      .optional()
      .describe('A branch. The agent runs in its git worktree, which is made if there is none.'),
  },
  `${WRITE_A_TABLE} [agents.api]`,
);

export const stepSchema = z.strictObject(
  {
    to: oneOrMore('Name the agent that does it, as in to = "api"', 1).describe(
      'An agent, a glob or a `@group`, or a list of them. Each agent gets the brief.',
    ),
    text: words('Write the brief, in quotes')
      .optional()
      .describe("The brief. `{{answer.STEP}}` stands for that step's answer, and implies `after`."),
    file: words('Write the path of the brief')
      .optional()
      .describe('A file with the brief, in place of `text`, relative to this file. It is read by `run`.'),
    after: oneOrMore('Name the steps that it waits for, as in after = ["paginate"]', 0)
      .optional()
      .describe('The steps that must be answered first, by all of their agents.'),
    check: words('Write a shell command, such as "npm test"')
      .optional()
      .describe("A shell command, run in the agent's folder. The step is answered only if it exits 0."),
    ...settings,
  },
  `${WRITE_A_TABLE} [steps.paginate]`,
);

export const planSchema = z.strictObject({
  host: words('Name a host of the config')
    .optional()
    .describe("A [host](../hosts.md) that runs all of the plan. `cwd` is then relative to the host's home."),
  ...settings,
  agents: z.record(z.string(), agentSchema, `${WRITE_A_TABLE} [agents.api]`).optional(),
  steps: z.record(z.string(), stepSchema, `${WRITE_A_TABLE} [steps.paginate]`),
});

export type PlanFile = z.infer<typeof planSchema>;
