import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, isFailure, isSystemError, messageOf, orElse } from '../errors.ts';
import { absolutePath } from '../files/folders.ts';
import { decode } from '../files/text-file.ts';
import { configPath } from './load.ts';

const MAX_BYTES = 256 * 1024;
const FILE_NAME = /^([a-z][a-z\d_-]{0,31})\.toml$/;
/** Also `Mine.TOML` and `mine.toml.txt`, which were meant as profiles, but not an editor's `.#mine.toml`. */
const MEANT_AS_PROFILE = /^[^.#].*\.toml(\.txt)?$/is;

/** A file in the folder of profiles, or the folder itself if that cannot be read. */
export type ProfileFile = { path: string } & (
  | { kind: string; text: string; fault?: undefined }
  | { kind?: string; text?: undefined; fault: string }
);

export function profilesFolder(): string {
  const named = process.env.READBACK_PROFILES;
  return named ? absolutePath(named, 'READBACK_PROFILES') : join(dirname(configPath()), 'agents');
}

export function kindOfFile(name: string): string | undefined {
  return FILE_NAME.exec(name)?.[1];
}

export function readProfileFiles(): ProfileFile[] {
  const folder = orElse(undefined, isFailure, profilesFolder);
  if (!folder) return [];
  try {
    const names = readdirSync(folder).filter((name) => MEANT_AS_PROFILE.test(name));
    return names.sort().map((name) => readFile(join(folder, name), kindOfFile(name)));
  } catch (error) {
    const code = codeOf(error);
    return code === 'ENOENT' || code === 'ENOTDIR' ? [] : [{ path: folder, fault: causeOf(error) }];
  }
}

function readFile(path: string, kind: string | undefined): ProfileFile {
  if (!kind)
    return {
      path,
      fault: 'Name it KIND.toml, with up to 32 small letters, digits, - and _, and a letter first',
    };
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return { path, kind, fault: 'It is not a file' };
    if (stats.size > MAX_BYTES) return { path, kind, fault: 'It is over the limit of 256 KiB' };
    return { path, kind, text: decode(readFileSync(path), 'It') };
  } catch (error) {
    return { path, kind, fault: causeOf(error) };
  }
}

function causeOf(error: unknown): string {
  if (!isSystemError(error) && !isFailure(error)) throw error;
  const causes: Record<string, string> = {
    EACCES: 'Permission to read it is denied',
    ENOENT: 'It is a link to nothing',
    binary: 'It holds zero bytes. Save it as UTF-8',
  };
  return causes[codeOf(error)] ?? messageOf(error).replace(/\.$/, '');
}
