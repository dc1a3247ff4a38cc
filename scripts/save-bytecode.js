import { readFileSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const filename = process.argv[2];

// Left to itself, V8 compiles a function only at its first call, and would save next to nothing.
setFlagsFromString('--no-lazy');
const script = new Script(readFileSync(filename, 'utf8'), { filename });
setFlagsFromString('--lazy');
writeFileSync(`${filename}.bytecode`, script.createCachedData());
