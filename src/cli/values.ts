import { InvalidArgumentError } from 'commander';
import parseDuration from 'parse-duration';

/** Milliseconds. A bare number counts seconds. */
export function duration(value: string): number {
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  // The library skips what it does not understand, which would read "5 mintues" as nothing.
  const parts = /^(\d+(\.\d+)?\s*[a-z]+\s*)+$/i.test(value) ? (value.match(/[\d.]+\s*[a-z]+/gi) ?? []) : [];
  const lengths = parts.map((part) => parseDuration(part));
  if (lengths.length === 0 || lengths.includes(null))
    throw new InvalidArgumentError('Write a duration such as 30s, 5m or 1h30m');
  return lengths.reduce<number>((sum, length) => sum + Number(length), 0);
}

export function count(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('Write a whole number above zero');
  return Number(value);
}

export function word(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It cannot be empty');
  return value;
}

/** A text such as "- first item" starts with a dash, but no flag holds a space: it goes behind a `--`. */
export function withProseAsText(args: string[]): string[] {
  const index = args.findIndex((arg) => /^-(?!-[\w-]+=)\S*\s/.test(arg));
  if (index < 0 || !args.includes('send') || args.includes('--')) return args;
  return [...args.toSpliced(index, 1), '--', args[index] as string];
}
