import { type Command, Option } from 'commander';
import { type Api, withApi } from '../api/api.ts';
import type { PlanTree } from '../plans/progress.ts';
import { apiOptions, type GlobalOptions, run } from './command.ts';
import { print, printJson, printNote } from './output.ts';

const NOTHING_CAN_GO = 7;
const RUN_HELP = `
Run again, an unfinished plan takes your edits to the steps that were never typed
and to a check that failed. It repeats nothing. A finished one starts anew.

Exit codes:
  0 recorded; with --wait, every step is answered   7 nothing more can go
  2 a fault in the file, and nothing was started    1 an agent did not start`;

interface RunFlags extends GlobalOptions {
  dryRun?: boolean;
  wait?: boolean;
  fresh?: boolean;
}

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description("start a plan file's agents, and see its steps through")
    .argument('<file>', 'a plan, in TOML')
    .option('--dry-run', 'only print the order, and every command that would run')
    .addOption(new Option('--wait', 'show its progress until it ends').conflicts('dryRun'))
    .option('--fresh', 'withdraw what is left of an unfinished run, and start anew')
    .addHelpText('after', RUN_HELP)
    .action(
      run((file, flags) =>
        withApi({ ...apiOptions(flags), withoutCourier: flags.dryRun }, (api) =>
          runCommand(api, file, flags),
        ),
      ),
    );
}

/** For `report --plan` and `cancel --plan`. */
export async function printPlan(tree: PlanTree, json: boolean | undefined): Promise<void> {
  if (json) printJson(tree.steps);
  else print((await import('./tables/plan.ts')).planLines(tree));
}

async function runCommand(api: Api, file: string, { dryRun, fresh, wait, json }: RunFlags): Promise<void> {
  const { orderLines, showProgress } = await import('./tables/plan.ts');
  const onStarting = ({ name }: { name: string }): void => printNote(`Starting ${name}…`);
  const summary = await api.runPlan(file, { dryRun, fresh, onStarting }, performance.timeOrigin);
  const { id, name, agents, order, warnings } = summary;
  for (const warning of warnings) printNote(`warning: ${warning}`);
  if (id === null) {
    if (json) printJson(agents.map(withType('agent')), order.map(withType('step')));
    else print(orderLines(summary));
    return printNote(`This was a dry run of ${name}. Nothing was started or recorded.`);
  }
  const progress = wait && !json ? showProgress() : undefined;
  const tree = wait ? await api.waitForPlan(id, { onProgress: progress?.show }) : api.planTree(id);
  progress?.clear();
  await printPlan(tree, json);
  if (tree.state === 'stuck' || (wait && tree.answered < tree.total)) process.exitCode = NOTHING_CAN_GO;
}

function withType(type: string): (fields: object) => object {
  return (fields) => ({ type, ...fields });
}
