import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { wrongImports } from './layers.ts';

const files = ['src', 'components']
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  )
  .filter((file) => /\.tsx?$/.test(file));
const faults = files.flatMap((file) => wrongImports(file, readFileSync(file, 'utf8')));
for (const fault of faults) console.error(fault);
console.log(`Checked the imports of ${files.length} files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
