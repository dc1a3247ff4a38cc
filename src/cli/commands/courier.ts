import { raiseAlarms } from '../../delivery/courier/alarms.ts';
import { pidInOffice } from '../../delivery/courier/election.ts';
import { serve, serveDetached } from '../../delivery/courier/serve.ts';
import { refresh } from '../../delivery/refresh.ts';
import type { Alarm } from '../../ledger/alarms.ts';
import { oneLine } from '../../screen/plain.ts';
import { formatClock } from '../../time.ts';
import { type GlobalOptions, withCore } from '../context.ts';
import { prepareForLongWatch } from '../long-watch.ts';
import { paint, print, printJson, tell } from '../output.ts';

interface Options extends GlobalOptions {
  status?: boolean;
  detached?: boolean;
}

export function courierCommand(options: Options): Promise<void> {
  return withCore(options, async (core) => {
    if (options.status) return printStatus(pidInOffice(core, 'courier'), options);
    prepareForLongWatch();
    const ending = new AbortController();
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => ending.abort());
    if (options.detached) return serveDetached(core, ending.signal);
    // Fails at once where tmux is missing, and there is nothing else to serve.
    if (!core.config.hosts) await core.fleet.roll();
    const log = (detail: string): void =>
      options.json
        ? printJson({ at: Date.now(), detail })
        : print(`${paint('dim', formatClock(Date.now(), { seconds: true }))} ${oneLine(detail)}`);
    await serve(core, { log, signal: ending.signal });
  });
}

export function alarmsCommand(options: GlobalOptions): Promise<void> {
  return withCore(options, async (core) => {
    await refresh(core, core.mailInCare());
    await raiseAlarms(core);
    printAlarms(core.ledger.alarms.unacknowledged(), options, '`readback ack` acknowledges them.');
  });
}

export function ackCommand(id: string | undefined, options: GlobalOptions): Promise<void> {
  return withCore(options, async ({ ledger }) => {
    printAlarms(
      ledger.alarms.acknowledge(id === undefined ? id : ledger.messages.get(id).id),
      options,
      'Acknowledged.',
    );
  });
}

function printStatus(pid: number | undefined, { json }: GlobalOptions): void {
  if (json) printJson({ running: pid !== undefined, pid: pid ?? null });
  else print(pid === undefined ? 'No courier is running.' : `Process ${pid} is the courier.`);
  if (pid === undefined) process.exitCode = 1;
}

function printAlarms(alarms: Alarm[], { json }: GlobalOptions, closing: string): void {
  if (json) printJson(alarms);
  else print(alarms.map(({ at, detail }) => `${paint('red', '!')} ${formatClock(at)} ${oneLine(detail)}`));
  tell(alarms.length > 0 ? closing : 'There are no alarms.');
}
