import { parseArgs } from 'node:util';
import buildPrivately from '../rig/build.ts';
import { cleanUp } from './fleets.ts';
import { broadcast } from './measures/broadcast.ts';
import { courier, courierMemory } from './measures/courier.ts';
import { deck } from './measures/deck.ts';
import { ledger } from './measures/ledger.ts';
import { memory } from './measures/memory.ts';
import { scale } from './measures/scale.ts';
import { send } from './measures/send.ts';
import { sendClaude } from './measures/send-claude.ts';
import { watch } from './measures/watch.ts';
import { format, isMet, type Measure } from './row.ts';

const USUAL: Record<string, Measure> = {
  send,
  'send-claude': sendClaude,
  broadcast,
  watch,
  courier,
  deck,
  ledger,
  scale,
};
const MEASURES: Record<string, Measure> = { ...USUAL, memory, 'courier-memory': courierMemory };

function refuse(why: string): never {
  console.error(why);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { minutes: { type: 'string', default: '30' } },
});
const minutes = Number(values.minutes);
if (!(minutes > 0)) refuse(`--minutes takes a number above 0, not "${values.minutes}".`);
const names = positionals.length > 0 ? positionals : Object.keys(USUAL);
const stranger = names.find((name) => !Object.hasOwn(MEASURES, name));
if (stranger) refuse(`No measure is named "${stranger}". There are: ${Object.keys(MEASURES).join(', ')}.`);

const removeBuild = await buildPrivately();
// A fleet removes its own folder once this process has gone. The build's folder must be removed here.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => removeBuild().then(() => process.exit(130)));
}
for (const name of names) {
  try {
    for await (const row of MEASURES[name]({ minutes })) {
      console.log(format(row));
      if (!isMet(row)) process.exitCode = 1;
    }
  } catch (error) {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}
await removeBuild();
