import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { MAX_TEXT_BYTES } from '../../delivery/message.ts';
import { Failure, isSystemError, orElse } from '../../system/errors.ts';
import { usableFolder } from '../../system/files/folders.ts';
import { readText } from '../../system/files/text-file.ts';

/** Opens the text in $VISUAL or $EDITOR and returns the result. The caller must first hand over the terminal. */
export async function editExternally(text: string): Promise<string> {
  const { execa } = await import('execa');
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const folder = mkdtempSync(join(tmpdir(), 'readback-'));
  const path = join(folder, 'message.md');
  writeFileSync(path, text);
  // The variable is a piece of shell, such as `code --wait`; the path is an argument.
  const { failed, exitCode } = await execa('sh', ['-c', `${editor} "$1"`, 'sh', path], {
    cwd: usableFolder(),
    stdio: 'inherit',
    reject: false,
  });
  // If the file cannot be decoded this throws, and the file is kept at the path that the error names.
  const edited = failed ? undefined : await loadFile(path);
  rmSync(folder, { recursive: true, force: true });
  if (edited !== undefined) return edited;
  throw new Failure(
    'editor-failed',
    `\`${editor}\` ended with code ${exitCode}, so the text is as it was. Check $EDITOR.`,
  );
}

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
