import { isBadJson, orElse } from '../../system/errors.ts';

// Reading another program's JSON, in which any field may be missing or of another type.

/** A count since 1970 that is smaller than this is of seconds. */
const MIN_MILLISECONDS = 1e11;

/** Undefined for a line that is not JSON. */
export function parseRecord(line: string): unknown {
  return orElse(undefined, isBadJson, () => JSON.parse(line));
}

/** The value at a dotted path, in JSON of any shape. */
export function valueAt(json: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], json);
}

/** Empty where the value is not a string. */
export function stringAt(json: unknown, path: string): string {
  const value = valueAt(json, path);
  return typeof value === 'string' ? value : '';
}

export function listAt(json: unknown, path: string): unknown[] {
  return [valueAt(json, path) ?? []].flat();
}

/** The first group of each match of a pattern with the flag `g`. */
export function allIn(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, found = '']) => found);
}

export function timeOf(time: unknown): number | undefined {
  return (typeof time === 'string' ? Date.parse(time) : Number(time)) || undefined;
}

/** The time in the first of these fields that has one. A whole second counts as its last moment. */
export function timeIn(record: unknown, paths: string[]): number | undefined {
  const value = paths.map((path) => valueAt(record, path)).find(timeOf);
  const time = timeOf(value);
  if (time === undefined) return undefined;
  const isWholeSecond =
    typeof value === 'string' ? !/:\d\d[.,]\d/.test(value) : time < MIN_MILLISECONDS && time % 1 === 0;
  return Math.ceil(time < MIN_MILLISECONDS ? time * 1000 : time) + (isWholeSecond ? 999 : 0);
}

/** Content is a string, a `{type: 'text', text}` block, or a list of blocks. */
export function textIn(content: unknown): string {
  return [content]
    .flat()
    .map((block) => (/^text$/i.test(String(valueAt(block, 'type'))) ? valueAt(block, 'text') : block))
    .filter((each) => typeof each === 'string')
    .join('\n');
}

/** The cause in `[API Error: 400 Bad request]`, or in the JSON of a provider's error, without what wraps it. */
export function causeIn(error: string): string {
  const bare = /^\[API Error: (.*)\]/s.exec(error)?.[1] ?? error;
  const [, status = '', json = ''] = /^(\d{3})?:? ?(\{.*\})$/s.exec(bare) ?? [];
  const body = parseRecord(json);
  const message = stringAt(body, 'error.message') || stringAt(body, 'message');
  return message ? `${status || (valueAt(body, 'error.code') ?? '')} ${message}`.trim() : bare;
}
