import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isBadJson, isFailure, isSystemError, orElse } from '../errors.ts';
import { xdgFolder } from '../files/folders.ts';
import { writeAtomically } from '../files/text-file.ts';

// Loading the TOML parser and zod costs a third as much as a whole send, so what they return is kept.

/** Set by scripts/bundle.ts. Run from source, the parsers may change at any time, and nothing is cached. */
declare const BUILD_ID: string | undefined;
const BUILD = typeof BUILD_ID === 'string' ? BUILD_ID : undefined;

/** What `make` returns, which is saved under `name`. `inputs` is all that it is made from. Both must be plain JSON. */
export async function cached<Value>(
  name: string,
  inputs: unknown,
  make: () => Promise<Value>,
): Promise<Value> {
  if (!BUILD) return make();
  const saved = readCache<Value>(name, inputs);
  if (saved) return saved;
  const value = await make();
  writeCache(name, inputs, value);
  return value;
}

/** What this build last saved, if that was for the same inputs and is undamaged. */
function readCache<Value>(name: string, inputs: unknown): Value | undefined {
  return orElse(undefined, [isFailure, isSystemError, isBadJson], () => {
    const [checksum, json = ''] = readPrivate(pathOf(name)).split('\n');
    return checksum === checksumOf(inputs, json) ? JSON.parse(json) : undefined;
  });
}

/** Where nothing can be saved, nothing is. */
function writeCache(name: string, inputs: unknown, value: unknown): void {
  orElse(undefined, [isFailure, isSystemError], () => {
    const [path, json] = [pathOf(name), JSON.stringify(value)];
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeAtomically(path, `${checksumOf(inputs, json)}\n${json}`);
  });
}

function pathOf(name: string): string {
  return join(xdgFolder(process.env, 'XDG_CACHE_HOME', '.cache'), 'readback', name);
}

function checksumOf(inputs: unknown, json: string): string {
  return createHash('sha256')
    .update(JSON.stringify([BUILD, inputs]))
    .update(json)
    .digest('hex');
}

/** A config holds commands that run, so a file that another user could have written reads as empty. */
function readPrivate(path: string): string {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    const isPrivate = stats.isFile() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0;
    return isPrivate ? readFileSync(descriptor, 'utf8') : '';
  } finally {
    closeSync(descriptor);
  }
}
