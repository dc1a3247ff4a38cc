import { parseArgs } from 'node:util';
import { groupBy } from '../../src/system/collections.ts';
import buildPrivately from '../rig/build.ts';
import { cleanUp } from './fleets.ts';
import { courier, courierMemory } from './measures/courier.ts';
import { deck } from './measures/deck.ts';
import { ledger } from './measures/ledger.ts';
import { plan } from './measures/plan.ts';
import { send } from './measures/send.ts';
import { steps } from './measures/steps.ts';
import { format, isMet, type Measure, type Row, tableOf } from './row.ts';

const USUAL: Record<string, Measure> = { send, steps, ledger, courier, plan, deck };
const MEASURES: Record<string, Measure> = { ...USUAL, 'courier-memory': courierMemory };

function refuse(why: string): never {
  console.error(why);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { minutes: { type: 'string', default: '12' }, runs: { type: 'string', default: '3' } },
});
const minutes = Number(values.minutes);
if (!(minutes > 0)) refuse(`--minutes takes a number above 0, not "${values.minutes}".`);
const runs = Number(values.runs);
if (!(Number.isInteger(runs) && runs > 0))
  refuse(`--runs takes a whole number above 0, not "${values.runs}".`);
const names = positionals.length > 0 ? positionals : Object.keys(USUAL);
const stranger = names.find((name) => !Object.hasOwn(MEASURES, name));
if (stranger) refuse(`No measure is named "${stranger}". There are: ${Object.keys(MEASURES).join(', ')}.`);

const removeBuild = await buildPrivately();
// A fleet removes its own folder once this process has gone. The build's folder must be removed here.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => removeBuild().then(() => process.exit(130)));
}
const rows: Row[] = [];
for (const name of Array.from({ length: runs }, () => names).flat()) {
  try {
    for await (const row of MEASURES[name]({ minutes })) {
      console.log(format(row));
      rows.push(row);
      if (!isMet(row)) process.exitCode = 1;
    }
  } catch (error) {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}
console.log(`\n${tableOf([...groupBy(rows, ({ what }) => what).values()])}`);
await removeBuild();
