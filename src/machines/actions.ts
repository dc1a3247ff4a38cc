import * as z from 'zod';
import { hostOf, ownKey } from '../delivery/address.ts';
import type { Receipt } from '../delivery/receipt.ts';
import type { Config } from '../system/config/schema.ts';
import { Failure, isBadJson, orElse, Refusal, Unconfirmed } from '../system/errors.ts';
import { isUnknownFlag, tooOld } from './features.ts';
import { SEND_MS } from './forward.ts';
import { askOne, DIALOG_OPTION, line, RECEIPT, text } from './protocol.ts';
import { causeOf, Unreachable } from './ssh.ts';

// What the operator does to a pane on a host. The host's readback does it, with the guards that it has for its own deck.

const TYPING = z.union([z.object({ bytes: z.string() }), z.object({ paste: z.string() })]);
const ACTION = z.discriminatedUnion('do', [
  z.object({ do: z.literal('unscroll') }),
  z.object({ do: z.literal('visit') }),
  z.object({ do: z.enum(['submit', 'clear']), draft: z.string() }),
  z.object({ do: z.literal('type'), typed: z.array(TYPING) }),
  z.object({ do: z.literal('choose'), number: z.int(), dialogId: z.string().optional() }),
]);
export type Action = z.infer<typeof ACTION>;

const IN_WORDS: Record<Action['do'], string> = {
  unscroll: 'unscrolling',
  visit: 'going to a pane',
  submit: 'submitting a draft',
  clear: 'clearing a draft',
  type: 'typing in a pane',
  choose: 'choose',
};

const CHOICE = DIALOG_OPTION.extend({
  agent: line,
  dialog: line,
  question: line,
  subject: text,
  closed: z.boolean(),
});
const FAILURE = z.object({ code: z.string().regex(/^[\w-]+$/), detail: line, exitCode: z.int() });
/** A choice that was not seen to close comes with a failure too. */
const RESULT = z.object({
  done: z.boolean(),
  failure: FAILURE.optional(),
  receipt: RECEIPT.optional(),
  choice: CHOICE.optional(),
  prefix: line.optional(),
});
type Result = z.infer<typeof RESULT>;

/** The host's side. A link that drops halfway leaves no valid JSON, so half a request is never carried out. */
export function parseAction(json: string): Action {
  const { data } = ACTION.safeParse(orElse(undefined, isBadJson, () => JSON.parse(json)));
  if (data) return data;
  throw new Refusal('usage', 'The request was cut short, or is of a later readback. Nothing was done.');
}

/** Resolves once the host has seen it done. `onResult` also gets the result of an action that failed. */
export async function actOn(
  config: Config,
  key: string,
  action: Action,
  onResult?: (result: Result) => void,
): Promise<Result> {
  const host = hostOf(key) ?? '';
  let hasCrossed = false;
  const input = (): string => {
    hasCrossed = true;
    return JSON.stringify(action);
  };
  const call = { input, silenceMs: SEND_MS };
  const result = await askOne(config, host, actArguments(key), RESULT, call).catch((error) => {
    if (isUnknownFlag(error))
      throw new Refusal('host-too-old', `Nothing was done: ${tooOld(host, [IN_WORDS[action.do]])}.`);
    if (!hasCrossed || !(error instanceof Unreachable) || action.do === 'visit') throw error;
    throw new Unconfirmed(
      'link-lost',
      `${host} gave no answer (${causeOf(error)}), and may have done it. Look before you try again.`,
    );
  });
  onResult?.(result);
  if (result.done) return result;
  const { code = 'error', detail = 'It gave no cause.', exitCode } = result.failure ?? {};
  throw new (exitCode === 2 ? Refusal : exitCode === 5 ? Unconfirmed : Failure)(
    code,
    `On ${host}: ${detail}`,
  );
}

export function actArguments(key: string): string[] {
  return ['act', `--agent=${ownKey(key)}`];
}

/** The message is the host's own, so any id in the detail is too. */
export async function submitOn(
  config: Config,
  key: string,
  draft: string,
): Promise<Pick<Receipt, 'status' | 'detail'>> {
  const { receipt } = await actOn(config, key, { do: 'submit', draft });
  if (!receipt) throw new Unconfirmed('error', `${hostOf(key)} gave no receipt. Look before you try again.`);
  return { status: receipt.status, detail: `On ${hostOf(key)}: ${receipt.detail}` };
}
