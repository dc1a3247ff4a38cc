import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { MAX_TEXT_BYTES } from '../../delivery/message.ts';
import { isSystemError, orElse } from '../../system/errors.ts';
import { readText } from '../../system/files/text-file.ts';

export async function loadFile(typed: string): Promise<string> {
  const path = expanded(typed.trim());
  // To readText a dash is stdin, which here is the keyboard.
  return (await readText(path === '-' ? './-' : path, MAX_TEXT_BYTES)).replace(/\r?\n$/, '');
}

/** The path, extended as far as every file that it could name agrees. */
export function completePath(typed: string): string {
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  const [first, ...others] = orElse([], isSystemError, () =>
    readdirSync(expanded(folder || '.'), { withFileTypes: true }),
  )
    .map((entry) => folder + entry.name + (entry.isDirectory() ? '/' : ''))
    .filter((path) => path.startsWith(typed));
  let common = first ?? typed;
  while (others.some((path) => !path.startsWith(common))) common = common.slice(0, -1);
  return common;
}

/** Terminals quote or escape the path of a file that is dropped on them. */
function expanded(path: string): string {
  const bare = /^(['"])(.*)\1$/.exec(path)?.[2] ?? path.replaceAll('\\ ', ' ');
  return bare.replace(/^~(?=\/|$)/, homedir());
}
