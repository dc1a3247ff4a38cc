import { InvalidArgumentError } from 'commander';
import { parseDeadline, parseDuration, parseSince } from '../system/time.ts';

export function duration(value: string): number {
  const ms = parseDuration(value);
  if (ms === undefined) throw new InvalidArgumentError('Write a duration such as 30s, 5m or 1h30m');
  return ms;
}

export function deadline(value: string): number {
  const at = parseDeadline(value, Date.now());
  if (at === undefined)
    throw new InvalidArgumentError('Write a time such as 06:00, or a duration such as 2h');
  return at;
}

export function pastTime(value: string): number {
  const at = parseSince(value, Date.now());
  if (at === undefined)
    throw new InvalidArgumentError('Write a time such as 06:00, or a duration such as 2h');
  return at;
}

export function count(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('Write a whole number above zero');
  return Number(value);
}

export function word(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It cannot be empty');
  return value;
}

export function ids(value: string, earlier: string[] = []): string[] {
  const given = value.split(',').map((id) => id.trim());
  if (given.includes('')) throw new InvalidArgumentError('Give one id, or several with commas between them');
  return [...new Set([...earlier, ...given])];
}
