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

/** For reading what another program owns, and may remove or be halfway through writing. */
export function orElse<Value>(fallback: Value, read: () => Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** For `catch`, where one of several jobs may fail without stopping the others. A bug still stops them. */
export function keepFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

/** For `catch`, where work is optional: a hung tmux or a host that is down is passed over, and a bug is not. */
export function ignoreFailure(error: unknown): undefined {
  if (error instanceof Failure) return undefined;
  throw error;
}
