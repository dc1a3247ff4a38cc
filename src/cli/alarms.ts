import { type Command, Option } from 'commander';
import { withApi } from '../api/api.ts';
import type { Alarm, Warning } from '../ledger/alarms.ts';
import { ENDING_SIGNALS } from '../system/processes/processes.ts';
import { oneLine } from '../system/text.ts';
import { formatClock } from '../system/time.ts';
import { apiOptions, type GlobalOptions, run } from './command.ts';
import { paint, print, printJson, printNote } from './output.ts';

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
    .action(run(courierCommand));
  program
    .command('alarms')
    .description('list the alarms that nobody has acknowledged')
    .action(run(alarmsCommand));
  program
    .command('ack')
    .description('acknowledge alarms')
    .argument('[id]', 'only those of this message')
    .action(run(ackCommand));
}

function courierCommand(options: Options): Promise<void> {
  return withApi(apiOptions(options), async (api) => {
    if (options.status) return printStatus(api.courierPid(), options);
    const ending = new AbortController();
    for (const signal of ENDING_SIGNALS) process.once(signal, () => ending.abort());
    const log = (detail: string): void =>
      options.json
        ? printJson({ at: Date.now(), detail })
        : print(`${paint('dim', formatClock(Date.now(), { seconds: true }))} ${oneLine(detail)}`);
    await api.courier({ log, signal: ending.signal, detached: options.detached });
  });
}

function alarmsCommand(options: GlobalOptions): Promise<void> {
  return withApi(apiOptions(options), async (api) =>
    printAlarms(await api.alarms(), api.warnings(), options, '`readback ack` acknowledges them.'),
  );
}

function ackCommand(id: string | undefined, options: GlobalOptions): Promise<void> {
  return withApi(apiOptions(options), (api) =>
    printAlarms(
      api.acknowledge(id),
      id === undefined ? api.acknowledgeWarnings() : [],
      options,
      'Acknowledged.',
    ),
  );
}

function printStatus(pid: number | undefined, { json }: GlobalOptions): void {
  if (json) printJson({ running: pid !== undefined, pid: pid ?? null });
  else print(pid === undefined ? 'No courier is running.' : `Process ${pid} is the courier.`);
  if (pid === undefined) process.exitCode = 1;
}

function printAlarms(alarms: Alarm[], warnings: Warning[], { json }: GlobalOptions, closing: string): void {
  if (json) printJson(alarms);
  else print(alarms.map(({ at, detail }) => `${paint('red', '!')} ${formatClock(at)} ${oneLine(detail)}`));
  for (const { at, detail } of warnings) printNote(`${formatClock(at)} ${detail}`);
  printNote(alarms.length + warnings.length > 0 ? closing : 'There are no alarms.');
}
