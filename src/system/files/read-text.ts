import { createReadStream, readFileSync, statSync } from 'node:fs';
import { codeOf, isSystemError, messageOf, Refusal } from '../errors.ts';
import { decode, isBinary } from './decode.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** The text of a file, or of stdin for `-`. Reading stops as soon as the input is too long or plainly not text. */
export async function readText(path: string, maxBytes: number): Promise<string> {
  const source = path === '-' ? 'The input' : path;
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of chunksOf(path, maxBytes)) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > maxBytes || isBinary(chunk, Buffer.concat(chunks, 4))) break;
    }
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const cause = CAUSES[codeOf(error)] ?? messageOf(error);
    throw new Refusal('bad-file', `Cannot read ${source}: ${cause}. Check the path.`);
  }
  if (length > maxBytes) {
    throw new Refusal(
      'too-long',
      `${source} is over the limit of ${maxBytes / 2 ** 20} MiB. Shorten it, or give the agent its path.`,
    );
  }
  return decode(Buffer.concat(chunks), source);
}

/** A stream is needed for a pipe, a device or a huge file. For a small one, setting it up costs more than the read. */
function chunksOf(path: string, maxBytes: number): AsyncIterable<Buffer> | Buffer[] {
  if (path === '-') return process.stdin;
  const stats = statSync(path);
  return stats.isFile() && stats.size > 0 && stats.size <= maxBytes
    ? [readFileSync(path)]
    : createReadStream(path);
}
