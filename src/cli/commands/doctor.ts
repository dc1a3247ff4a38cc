import type { Check } from '../../api/checks/check.ts';
import { doctor } from '../../api/doctor.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import type { GlobalOptions } from '../context.ts';
import { type Colour, paint, print, printJson, table } from '../output.ts';

/** None is green, which is kept for a watched delivery. */
const COLOURS: Record<Check['status'], Colour> = { ok: 'plain', warning: 'yellow', broken: 'red' };

export async function doctorCommand({ L, S, json }: GlobalOptions): Promise<void> {
  const checks = await doctor({ socketName: L, socketPath: S });
  if (json) printJson(...checks);
  else print(...table(checks.map(rowOf)));
  if (checks.some(({ status }) => status === 'broken')) process.exitCode = 1;
}

function rowOf({ check, status, detail }: Check): string[] {
  return [paint(COLOURS[status], status), check, oneLine(detail)];
}
