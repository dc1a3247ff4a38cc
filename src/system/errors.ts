/** A failure that the user can act on. Its message names the cause and the remedy, and is shown without a stack. */
export class Failure extends Error {
  /** A fixed word for scripts: the `error` field of `--json` output. */
  readonly code: string;
  readonly exitCode: number = 1;
  override readonly name: string = 'Failure';

  constructor(code: string, detail: string) {
    super(detail);
    this.code = code;
  }
}

/** The request itself is wrong (usage, no such target, bad input). Nothing was recorded or typed. */
export class Refusal extends Failure {
  override readonly exitCode: number = 2;
}

/** A key was pressed, and its effect was not seen. It may yet have one. */
export class Unconfirmed extends Failure {
  override readonly exitCode: number = 5;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Tells the errors that a caller expects from the bugs that it must not hide. */
type Expected = (error: unknown) => boolean;

/** A hung tmux, a full disk, a host that is down. By name, since the deck is bundled with a class of its own. */
export const isFailure = (error: unknown): error is Failure =>
  error instanceof Error && error.name === 'Failure';

export const isDiskFull: Expected = (error) => codeOf(error) === 'disk-full';

/** A file that is missing or locked, a process that has gone. Node itself refuses a huge file, or a NUL in a path. */
export const isSystemError: Expected = (error) =>
  error instanceof Error &&
  ('syscall' in error || /^ERR_(STRING_TOO_LONG|FS_FILE_TOO_LARGE|INVALID_ARG_VALUE)$/.test(codeOf(error)));

export const isSqliteError: Expected = (error) => codeOf(error) === 'ERR_SQLITE_ERROR';

/** What `JSON.parse` throws for a file that another program is halfway through writing. */
export const isBadJson: Expected = (error) => error instanceof SyntaxError;

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** What `work` returns, or `fallback` if it throws one of the `expected` errors. Any other is thrown on. */
export function orElse<Value>(fallback: Value, expected: Expected | Expected[], work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    if ([expected].flat().some((isExpected) => isExpected(error))) return fallback;
    throw error;
  }
}

/** For `catch`, where one of several jobs may fail without stopping the others. A bug still stops them. */
export function keepFailure(error: unknown): Failure {
  if (isFailure(error)) return error;
  throw error;
}

/** For `catch`, where work is optional: a hung tmux or a host that is down is passed over, and a bug is not. */
export function ignoreFailure(error: unknown): undefined {
  if (isFailure(error)) return undefined;
  throw error;
}

/** For `catch`, where work must go on even after a bug: once a message is recorded, its sender needs its id. */
export function warnOfBug(error: unknown): undefined {
  if (!isFailure(error)) process.emitWarning(`readback met a bug, and went on: ${messageOf(error)}`);
  return undefined;
}
