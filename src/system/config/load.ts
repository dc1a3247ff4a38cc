import { existsSync, readFileSync, realpathSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ignoreFailure, isSystemError, orElse } from '../errors.ts';
import { absolutePath, xdgFolder } from '../files/folders.ts';
import { writtenAt } from '../files/lines.ts';
import { readText, writeAtomically } from '../files/text-file.ts';
import { cached } from './cache.ts';
import type { Config } from './schema.ts';

const MAX_CONFIG_BYTES = 1024 * 1024;

export interface LoadedConfig {
  config: Config;
  /** What it was read from. The file may have gone since, with the folder that a send ran in. */
  configText?: string;
}

export function configPath(env: NodeJS.ProcessEnv = process.env): string {
  if (env.READBACK_CONFIG) return absolutePath(env.READBACK_CONFIG, 'READBACK_CONFIG');
  return join(xdgFolder(env, 'XDG_CONFIG_HOME', '.config'), 'readback', 'config.toml');
}

/** The file is optional, unless it was named. Its parsers load only when it has changed. */
export async function loadConfig(kinds: string[], path: string = configPath()): Promise<LoadedConfig> {
  if (!process.env.READBACK_CONFIG && !existsSync(path)) return { config: {} };
  const toml = await readText(path, MAX_CONFIG_BYTES);
  const parse = async (): Promise<Config> => (await import('./schema.ts')).parseConfig(toml, path, kinds);
  const config = await cached('config', [toml, kinds], parse);
  return { config, configText: toml };
}

/** Saves the config as `copy`, for a process that may outlast the file. Beside it goes a link back, to follow edits by. */
export function copyConfig(copy: string, text: string = readFileSync(configPath(), 'utf8')): void {
  const path = configPath();
  if (path === copy) return;
  if (!existsSync(copy) || readFileSync(copy, 'utf8') !== text) writeAtomically(copy, text, 0o600);
  rmSync(originOf(copy), { force: true });
  // `/dev/stdin` would be another file in the other process.
  orElse(undefined, isSystemError, () => {
    if (statSync(path).isFile()) symlinkSync(realpathSync(path), originOf(copy));
  });
}

function originOf(copy: string): string {
  return `${copy}.origin`;
}

/** Returns a function that gives the config as it was last saved. Undefined until it changes, and while it has a fault. */
export function followConfig(kinds: string[]): () => Promise<Config | undefined> {
  const own = configPath();
  let latest: { at: number; loading?: Promise<LoadedConfig | undefined> } = { at: writtenAt(own) };
  return async () => {
    const path = existsSync(originOf(own)) ? originOf(own) : own;
    const at = writtenAt(path);
    if (at !== latest.at) latest = { at, loading: loadConfig(kinds, path).catch(ignoreFailure) };
    return (await latest.loading)?.config;
  };
}

export function ifBusyFor(config: Config, kind: string): Config['if_busy'] {
  return config.agents?.[kind]?.if_busy ?? config.if_busy;
}
