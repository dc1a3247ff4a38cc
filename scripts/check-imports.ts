import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importCircles, wrongImports } from './layers.ts';

const files = ['src', 'components']
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  )
  .filter((file) => /\.tsx?$/.test(file));
const sources = new Map(files.map((file) => [file, readFileSync(file, 'utf8')]));
const faults = [
  ...[...sources].flatMap(([file, text]) => wrongImports(file, text)),
  ...importCircles(sources),
];
for (const fault of faults) console.error(fault);
console.log(`Checked the imports of ${files.length} files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
