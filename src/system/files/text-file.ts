import { createReadStream } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, isSystemError, messageOf, Refusal } from '../errors.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** Longest first: UTF-32's little-endian mark starts with UTF-16's. TextDecoder refuses UTF-32. */
const BYTE_ORDER_MARKS = [
  ['fffe0000', 'UTF-32LE'],
  ['0000feff', 'UTF-32BE'],
  ['fffe', 'UTF-16LE'],
  ['feff', 'UTF-16BE'],
] as const;

/** ISO-2022's switch to Japanese or Korean. Such a file is valid UTF-8, and こん would be sent as `$3$s`. */
const CHARSET_SWITCH = /\x1b\$[@B()]/;

/** The text of a file, or of stdin for `-`. Reading stops as soon as the input is too long or plainly not text. */
export async function readText(path: string, maxBytes: number): Promise<string> {
  const source = path === '-' ? 'The input' : path;
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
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

/** A reader sees the old text or the new, never a part. By default only this user can read the file. */
export function writeAtomically(path: string, text: string, mode = 0o600): void {
  writeFileAtomic.sync(path, text, { mode });
}

/** The encoding that the byte order mark names, or else UTF-8. */
function encodingOf(bytes: Buffer): string {
  const start = bytes.toString('hex', 0, 4);
  return BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1] ?? 'UTF-8';
}

/** UTF-8 text has no zero byte. `start` is the start of the input that `bytes` are a part of. */
function isBinary(bytes: Buffer, start: Buffer = bytes): boolean {
  return bytes.includes(0) && encodingOf(start) === 'UTF-8';
}

/** UTF-8, or UTF-16 with a BOM. Anything else is refused: a wrong guess would send an agent the wrong words. */
export function decode(bytes: Buffer, source: string): string {
  const encoding = encodingOf(bytes);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    if (!/^ERR_ENCODING_/.test(codeOf(error))) throw error;
    if (isBinary(bytes)) throw binary(source);
    throw badEncoding(`${source} cannot be read as ${encoding}`);
  }
  if (text.includes('\0')) throw binary(source);
  if (CHARSET_SWITCH.test(text)) throw badEncoding(`${source} has ISO-2022 escape sequences`);
  return text;
}

function binary(source: string): Refusal {
  return new Refusal(
    'binary',
    `${source} is binary: it holds zero bytes. To point an agent at a file, send its path. If it is text, save it as UTF-8.`,
  );
}

function badEncoding(cause: string): Refusal {
  return new Refusal(
    'bad-encoding',
    `${cause}. Save it as UTF-8, or convert it with \`iconv -f ITS_ENCODING -t UTF-8\`.`,
  );
}
