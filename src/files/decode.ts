import { Refusal } from '../errors.ts';

/** Longest first: UTF-32's little-endian mark starts with UTF-16's. */
const BYTE_ORDER_MARKS = [
  ['fffe0000', 'UTF-32LE'],
  ['0000feff', 'UTF-32BE'],
  ['fffe', 'UTF-16LE'],
  ['feff', 'UTF-16BE'],
] as const;

/** Valid as UTF-8, since it switches character sets with escape sequences. */
const ISO_2022 = /\x1b\$[@B()]/;

export function encodingOf(bytes: Buffer): string {
  const start = bytes.toString('hex', 0, 4);
  return BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1] ?? 'UTF-8';
}

/** UTF-8, or UTF-16 by its BOM. Anything else is refused: a wrong guess would send an agent the wrong words. */
export async function decode(bytes: Buffer, source: string): Promise<string> {
  const encoding = encodingOf(bytes);
  if (encoding.startsWith('UTF-32')) throw wrongEncoding(source, encoding);
  let text: string | undefined;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    if (encoding !== 'UTF-8')
      throw new Refusal('bad-encoding', `${source} is damaged ${encoding}. Save it again, as UTF-8.`);
  }
  if (text !== undefined && !text.includes('\0') && !ISO_2022.test(text)) return text;

  const sample = bytes.subarray(0, 16_384);
  const unmarked = unmarkedUtf16(sample);
  if (unmarked) throw wrongEncoding(source, unmarked);
  if (text?.includes('\0') || /[\x00-\x06\x10-\x19]/.test(sample.toString('latin1'))) {
    throw new Refusal('binary', `${source} is binary, not text. To point an agent at a file, send its path.`);
  }
  const { detect } = await import('chardet');
  const guess = detect(sample);
  throw wrongEncoding(source, guess && !/^(UTF-8|ASCII)$/.test(guess) ? guess : 'windows-1252');
}

/** Mostly Latin text in UTF-16 has a zero in every other byte. */
function unmarkedUtf16(sample: Buffer): string | undefined {
  const zeros = (parity: number): number =>
    sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) < sample.length / 4 || Math.min(even, odd) > sample.length / 50) return undefined;
  return odd > even ? 'UTF-16LE' : 'UTF-16BE';
}

function wrongEncoding(source: string, encoding: string): Refusal {
  return new Refusal(
    'bad-encoding',
    `${source} is not UTF-8: it looks like ${encoding}. Save it as UTF-8, or convert it with \`iconv -f ${encoding} -t UTF-8\`.`,
  );
}
