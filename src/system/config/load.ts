import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../files/read-text.ts';
import { absolutePath } from '../files/working-folder.ts';
import { readCache, writeCache } from './cache.ts';
import { xdgFolder } from './folders.ts';
import type { Config } from './schema.ts';

const MAX_CONFIG_BYTES = 1024 * 1024;

let namedText: string | undefined;

/** The text that was last loaded from READBACK_CONFIG. The file may have gone since. */
export function namedConfigText(): string | undefined {
  return process.env.READBACK_CONFIG ? namedText : undefined;
}

export function configPath(env: NodeJS.ProcessEnv = process.env): string {
  if (env.READBACK_CONFIG) return absolutePath(env.READBACK_CONFIG, 'READBACK_CONFIG');
  return join(xdgFolder(env, 'XDG_CONFIG_HOME', '.config'), 'readback', 'config.toml');
}

/** The file is optional, unless it was named. Its parsers load only when it has changed. */
export async function loadConfig(kinds: string[]): Promise<Config> {
  const path = configPath();
  if (!process.env.READBACK_CONFIG && !existsSync(path)) return {};
  const toml = await readText(path, MAX_CONFIG_BYTES);
  let config = readCache<Config>('config', [toml, kinds]);
  if (!config) {
    const { parseConfig } = await import('./schema.ts');
    config = parseConfig(toml, path, kinds);
    writeCache('config', [toml, kinds], config);
  }
  if (process.env.READBACK_CONFIG) namedText = toml;
  return config;
}
