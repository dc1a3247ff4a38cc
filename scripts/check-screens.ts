import { classify } from '../src/agents/classify.ts';
import { loadLabelled, missesOf } from '../test/agents/labelled.ts';

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('usage: tsx scripts/check-screens.ts FOLDER');
  process.exit(2);
}

const frames = loadLabelled(folder);
const failures = frames
  .map(({ name, frame, label }) => ({ name, misses: missesOf(classify(frame), label) }))
  .filter(({ misses }) => misses.length > 0);

for (const { name, misses } of failures) console.log(`${name}: ${misses.join('; ')}`);
if (frames.length === 0) console.log(`No frames in ${folder}: expected files such as claude/idle.json.`);
console.log(`${frames.length - failures.length} passed, ${failures.length} failed`);
process.exitCode = frames.length === 0 || failures.length > 0 ? 1 : 0;
