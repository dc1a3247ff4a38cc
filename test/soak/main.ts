import { parseArgs } from 'node:util';
import buildPrivately from '../rig/build.ts';
import { openFleet } from '../rig/fleet.ts';
import { type Scale, soak } from './soak.ts';

const FULL: Scale = { sends: 2000, senders: 20, agents: 10, seed: 1 };

const { values } = parseArgs({
  options: Object.fromEntries(Object.keys(FULL).map((name) => [name, { type: 'string' }])),
});
const scale = { ...FULL };
for (const [name, value] of Object.entries(values)) {
  if (!/^[1-9]\d*$/.test(value)) throw new Error(`--${name} takes a whole number above 0, not "${value}".`);
  scale[name] = Number(value);
}

const removeBuild = await buildPrivately();
const fleet = await openFleet();
try {
  const start = Date.now();
  const seconds = () => Math.round((Date.now() - start) / 1000);
  const { violations, shortfalls, counts } = await soak(fleet, scale, (done) => {
    if (done % 100 === 0) console.error(`${done} of ${scale.sends} sends, ${seconds()} s`);
  });
  console.log({ ...scale, seconds: seconds(), ...counts });
  for (const [name, cases] of Object.entries(violations)) {
    console.log([`${name}: ${cases.length}`, ...cases].join('\n  '));
  }
  for (const shortfall of shortfalls) console.log(`Too tame to count: ${shortfall}.`);
  process.exitCode = [...Object.values(violations).flat(), ...shortfalls].length > 0 ? 1 : 0;
} finally {
  await fleet.stop();
  await removeBuild();
}
