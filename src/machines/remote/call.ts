import type { ZodType } from 'zod';
import { ownKey, ownName } from '../../delivery/address.ts';
import type { Config } from '../../system/config/schema.ts';
import { Failure, Refusal, Unconfirmed } from '../../system/errors.ts';
import { type Call, OPERATIONS, type Operation, type Operations, operationsBy } from '../operations.ts';
import { type CallOptions, Mismatch, PROTOCOL, Unreachable } from '../protocol.ts';

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;

/** The operations of a host. Nothing here knows one from another: all that differs is in their table. */
export function operationsOn(config: Config, host: string): Operations {
  return operationsBy((call, options) => callHost(config, host, call, options));
}

export function hostNames({ hosts = {} }: Config): string[] {
  return Object.keys(hosts);
}

/** The pause after this many tries that brought nothing. */
export function backOff(tries: number, longestMs: number = LONGEST_PAUSE_MS): number {
  return Math.min(FIRST_PAUSE_MS * 1.5 ** tries, longestMs);
}

async function callHost(
  config: Config,
  host: string,
  { operation, request }: Call,
  { signal, onUpdate, onLeaving }: CallOptions<unknown>,
): Promise<unknown> {
  // Only now, so that a command that names no host loads neither execa nor zod.
  const [ssh, { FAILURE, GREETING, shapesFor }] = await Promise.all([
    import('./ssh.ts'),
    import('./shapes.ts'),
  ]);
  const { silenceMs, pressesKeys, takesTerminal, answer }: Operation = OPERATIONS[operation];
  const call = { operation, request: inHostsTerms(request) };
  if (takesTerminal) return ssh.runOnTerminal(config, host, ['rpc', JSON.stringify(call)]);

  const shape = answer(shapesFor(host));
  let hasLeft = false;
  try {
    for await (const { said, reply } of ssh.converse(config, host, ['rpc'], { silenceMs, signal })) {
      if (!hasLeft) {
        const { protocol } = understood(host, GREETING, said);
        if (protocol !== PROTOCOL) throw new Mismatch(host, protocol);
        onLeaving?.();
        hasLeft = true;
        reply(call);
      } else if ('update' in said) await onUpdate?.(understood(host, shape, said.update));
      else if ('failure' in said) throw failureOn(host, understood(host, FAILURE, said.failure));
      else return understood(host, shape, 'answer' in said ? said.answer : undefined);
    }
  } catch (error) {
    if (!(pressesKeys && hasLeft && error instanceof Unreachable)) throw error;
    throw new Unconfirmed(
      'link-lost',
      `${host} gave no answer (${error.why}), and may have done it. Look before you try again.`,
    );
  }
}

/** `build1:web` is `web` there. */
function inHostsTerms(request: { key?: string; keys?: string[]; target?: string }): object {
  const { key, keys, target } = request;
  return { ...request, key: key && ownKey(key), keys: keys?.map(ownKey), target: target && ownName(target) };
}

function understood<Value>(host: string, shape: ZodType<Value>, said: unknown): Value {
  const parsed = shape.safeParse(said);
  if (parsed.success) return parsed.data;
  throw new Unreachable(host, 'its answer was not understood. Run the same readback on both sides');
}

function failureOn(host: string, said: { code: string; detail: string; exitCode: number }): Failure {
  const Kind = said.exitCode === 2 ? Refusal : said.exitCode === 5 ? Unconfirmed : Failure;
  return new Kind(said.code, `On ${host}: ${said.detail}`);
}
