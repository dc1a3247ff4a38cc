import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { Failure, isFailure, messageOf, Refusal } from '../system/errors.ts';
import { type Call, type CarryOut, OPERATIONS } from './operations.ts';
import { objectIn, PROTOCOL, toLine } from './protocol.ts';

/** A host's side of the protocol: greets, reads one call, and answers it. */
export async function answerCall(input: Readable, output: Writable, carryOut: CarryOut): Promise<void> {
  const say = (object: object): Promise<void> =>
    new Promise((resolve) => output.write(toLine(object), () => resolve()));
  const linkClosed = new AbortController();
  const lines = createInterface({ input }).on('close', () => linkClosed.abort());
  const firstLine = new Promise<string>((resolve) =>
    lines.on('line', resolve).on('close', () => resolve('')),
  );
  await say({ protocol: PROTOCOL });
  try {
    const options = { signal: linkClosed.signal, onUpdate: (update: unknown) => say({ update }) };
    await say({ answer: (await carryOut(callIn(await firstLine), options)) ?? null });
  } catch (error) {
    // A bug here reaches the operator in the same way, since nobody reads a host's stderr.
    const { code, message, exitCode } = isFailure(error) ? error : new Failure('error', messageOf(error));
    await say({ failure: { code, detail: message, exitCode } });
  } finally {
    input.destroy();
  }
}

/** A link that drops halfway leaves no valid JSON, so half a request is never carried out. */
export function callIn(line: string): Call {
  const { operation, request }: Partial<Call> = objectIn(line) ?? {};
  if (operation && Object.hasOwn(OPERATIONS, operation) && request) return { operation, request };
  throw new Refusal('usage', 'The request was cut short, or names no operation. Nothing was done.');
}
