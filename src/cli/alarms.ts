import { type Command, Option } from 'commander';
import { type Api, withApi } from '../api/api.ts';
import type { Alarm, Warning } from '../ledger/alarms.ts';
import { ENDING_SIGNALS } from '../system/processes/processes.ts';
import { oneLine } from '../system/text.ts';
import { formatClock } from '../system/time.ts';
import { apiOptions, type GlobalOptions, run, runWithApi } from './command.ts';
import { paint, printNote, printResult, table } from './output.ts';
import { addServiceCommand } from './service.ts';

interface Options extends GlobalOptions {
  status?: boolean;
  detached?: boolean;
}

export function addAlarmCommands(program: Command): void {
  program
    .command('courier')
    .description('type waiting mail and raise alarms, with no deck')
    .option('--status', 'only say which process is the courier; exit 1 if none is')
    .addOption(new Option('--detached').hideHelp())
    .action(
      run((options) =>
        withApi({ ...apiOptions(options), withoutCourier: true }, (api) => courierCommand(api, options)),
      ),
    );
  program
    .command('alarms')
    .description('list the alarms that nobody has acknowledged, a line for each cause')
    .option('--test', 'send a notice by every route; exit 0 only if all worked')
    .action(runWithApi(alarmsCommand));
  program
    .command('ack')
    .description('acknowledge alarms')
    .argument('[id]', 'only those of this message')
    .action(runWithApi(ackCommand));
  addServiceCommand(program);
}

async function courierCommand(api: Api, options: Options): Promise<void> {
  if (options.status) return printStatus(api.courierPid(), options);
  const ending = new AbortController();
  for (const signal of ENDING_SIGNALS) process.once(signal, () => ending.abort());
  function log(detail: string): void {
    const at = Date.now();
    printResult(
      options,
      { at, detail },
      `${paint('dim', formatClock(at, { seconds: true }))} ${oneLine(detail)}`,
    );
  }
  await api.courier({ log, signal: ending.signal, detached: options.detached });
}

async function alarmsCommand(api: Api, options: GlobalOptions & { test?: boolean }): Promise<void> {
  if (options.test) return testCommand(api, options);
  printAlarms(api, await api.alarms(), api.warnings(), options, '`readback ack` acknowledges them.');
}

async function testCommand(api: Api, options: GlobalOptions): Promise<void> {
  const results = await api.testAlarms();
  const rows = results.map(({ route, status, detail }) => [
    paint(status === 'failed' ? 'red' : 'plain', status),
    route,
    oneLine(detail ?? ''),
  ]);
  printResult(options, results, table(rows));
  const statuses = results.map(({ status }) => status);
  if (!statuses.includes('ok'))
    printNote('No alarm would reach you now. Set [webhook] or on_alarm in the config.');
  if (statuses.includes('failed') || !statuses.includes('ok')) process.exitCode = 1;
}

function ackCommand(api: Api, id: string | undefined, options: GlobalOptions): void {
  printAlarms(
    api,
    api.acknowledge(id),
    id === undefined ? api.acknowledgeWarnings() : [],
    options,
    'Acknowledged.',
  );
}

function printStatus(pid: number | undefined, options: GlobalOptions): void {
  const words = pid === undefined ? 'No courier is running.' : `Process ${pid} is the courier.`;
  printResult(options, { running: pid !== undefined, pid: pid ?? null }, words);
  if (pid === undefined) process.exitCode = 1;
}

function printAlarms(
  api: Api,
  alarms: Alarm[],
  warnings: Warning[],
  options: GlobalOptions,
  closing: string,
): void {
  const lines = api
    .notices(alarms)
    .map(({ at, detail }) => `${paint('red', '!')} ${formatClock(at)} ${oneLine(detail)}`);
  printResult(options, alarms, lines);
  for (const { at, detail } of warnings) printNote(`${formatClock(at)} ${detail}`);
  printNote(alarms.length + warnings.length > 0 ? closing : 'There are no alarms.');
}
