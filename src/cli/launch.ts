#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

// Runs the bundle of main.ts with the bytecode that the build saved, which spares every command compiling it.
// V8 passes over bytecode from another version of Node, and compiles as usual.

const filename = fileURLToPath(new URL('cli.cjs', import.meta.url));

function savedBytecode(): Buffer | undefined {
  try {
    return readFileSync(`${filename}.bytecode`);
  } catch {
    return undefined;
  }
}

// The bundle is all ASCII, so there is nothing to decode.
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: savedBytecode() });
script.runInThisContext()(createRequire(filename), filename);
