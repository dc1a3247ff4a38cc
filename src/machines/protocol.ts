import { Failure, isBadJson, messageOf, orElse, Refusal } from '../system/errors.ts';

// A laptop runs `readback rpc` on a host, over ssh, and they talk in JSON lines:
//
//   host    {"protocol": 1}
//   laptop  {"operation": "peek", "request": {"target": "web"}}
//   host    {"update": …}, any number of times
//   host    {"answer": …} or {"failure": {"code": …, "detail": …, "exitCode": …}}
//
// The laptop keeps the link open until then. Its closing ends a wait or a watch, and never a send.

/** Raise it with any change to the operations, their requests or their answers. */
export const PROTOCOL = 1;

export interface CallOptions<Answer> {
  /** Ends a wait or a watch. */
  signal?: AbortSignal | undefined;
  /** Gets what an operation says before its end. The operation waits for it, so a slow link gets no backlog. */
  onUpdate?: ((update: Answer) => void | Promise<void>) | undefined;
  /** Called just before the request's first byte leaves for a host. If it throws, none does. */
  onLeaving?: (() => void) | undefined;
}

/** The host gave no whole answer. */
export class Unreachable extends Failure {
  /** What went wrong, in ssh's words where it had any. */
  readonly why: string;

  constructor(host: string, why: string) {
    super('unreachable', `${host} is unreachable: ${why}`);
    this.why = why;
  }
}

/** The host speaks another protocol, and so was asked nothing. */
export class Mismatch extends Refusal {
  constructor(host: string, theirs: number) {
    const [code, detail] =
      theirs < PROTOCOL
        ? ['host-too-old', `The readback on ${host} is older than this one. Upgrade it on ${host}.`]
        : ['host-too-new', `The readback on ${host} is newer than this one. Upgrade it on this machine.`];
    super(code, detail);
  }
}

/** What went wrong, for where the host's name already stands beside it. */
export function troubleOf(error: unknown): string {
  return error instanceof Unreachable ? error.why : messageOf(error);
}

/** JSON leaves U+2028 and U+2029 as they are, and the readline of a later Node ends a line at each. */
export function toLine(object: object): string {
  return `${JSON.stringify(object).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`;
}

/** Undefined for a banner, and for a line that was cut short. */
export function objectIn(line: string): object | undefined {
  return line.startsWith('{') ? orElse(undefined, isBadJson, () => JSON.parse(line)) : undefined;
}
