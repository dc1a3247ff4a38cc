import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { isSystemError, orElse } from '../errors.ts';

const CHUNK_BYTES = 1024 * 1024;

/** Zero for a file that is not there. */
export function lengthOf(path: string): number {
  return orElse(0, isSystemError, () => statSync(path).size);
}

/** Zero for a file that is not there. */
export function writtenAt(path: string): number {
  return orElse(0, isSystemError, () => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}

/** The complete lines from byte `from` on. One that is still being written is left for the next call. */
export function* linesFrom(
  path: string,
  from: number,
): Generator<{ line: string; start: number; end: number }> {
  const length = lengthOf(path);
  let start = from;
  let unread: Buffer = Buffer.alloc(0);
  while (start + unread.length < length) {
    const position = start + unread.length;
    const chunk = readBytes(path, position, Math.min(CHUNK_BYTES, length - position));
    if (chunk.length === 0) return;
    unread = Buffer.concat([unread, chunk]);
    for (let newline = unread.indexOf(10); newline >= 0; newline = unread.indexOf(10)) {
      yield { line: unread.toString('utf8', 0, newline), start, end: start + newline + 1 };
      start += newline + 1;
      unread = unread.subarray(newline + 1);
    }
  }
}

/** The complete lines, last first, that lie within `limit` bytes of the end. */
export function* linesBackwards(path: string, limit: number): Generator<string> {
  let position = lengthOf(path);
  const floor = Math.max(0, position - limit);
  let unread: Buffer = Buffer.alloc(0);
  let isWhole = false;
  while (position > floor) {
    const count = Math.min(CHUNK_BYTES, position - floor);
    position -= count;
    unread = Buffer.concat([readBytes(path, position, count), unread]);
    for (let newline = unread.lastIndexOf(10); newline >= 0; newline = unread.lastIndexOf(10)) {
      if (isWhole) yield unread.toString('utf8', newline + 1);
      isWhole = true;
      unread = unread.subarray(0, newline);
    }
  }
  if (isWhole && floor === 0) yield unread.toString();
}

export function readBytes(path: string, position: number, count: number): Buffer {
  return orElse(Buffer.alloc(0), isSystemError, () => {
    const descriptor = openSync(path, 'r');
    try {
      const buffer = Buffer.allocUnsafe(count);
      return buffer.subarray(0, readSync(descriptor, buffer, 0, count, position));
    } finally {
      closeSync(descriptor);
    }
  });
}
