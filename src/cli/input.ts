import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { messageOf, Refusal } from '../errors.ts';

/** The text of a file, or of stdin for `-`. */
export async function readText(path: string): Promise<string> {
  try {
    return await (path === '-' ? text(process.stdin) : readFile(path, 'utf8'));
  } catch (error) {
    throw new Refusal('bad-file', `Cannot read ${path} (${messageOf(error)}). Check the path.`);
  }
}
