import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../errors.ts';
import { usableFolder } from './folders.ts';
import { readText } from './text-file.ts';

/** Opens the text in $VISUAL or $EDITOR and returns the result. The caller must first hand over the terminal. */
export async function editExternally(text: string, maxBytes: number): Promise<string> {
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
  const edited = failed ? undefined : (await readText(path, maxBytes)).replace(/\r?\n$/, '');
  rmSync(folder, { recursive: true, force: true });
  if (edited !== undefined) return edited;
  throw new Failure(
    'editor-failed',
    `\`${editor}\` ended with code ${exitCode}, so the text is as it was. Check $EDITOR.`,
  );
}
