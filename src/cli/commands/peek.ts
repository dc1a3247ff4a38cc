import { type Api, withApi } from '../../api/api.ts';
import type { Peeked } from '../../api/peek.ts';
import { outcomeInWords } from '../../delivery/wording.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import { Failure, keepFailure } from '../../system/errors.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { heading, print, printFailure, printJson, printNote } from '../output.ts';

interface Options extends GlobalOptions {
  reply?: boolean;
}

export function peekCommand(target: string, options: Options): Promise<void> {
  return withApi(apiOptions(options), async (api) => {
    const all = await api.peekAll(target);
    async function show(peeked: Peeked | Failure, index: number): Promise<void> {
      if (peeked instanceof Failure) throw peeked;
      if (all.length > 1 && !options.json) print(heading(peeked.agent.name, index));
      if (options.reply) await printReply(api, peeked, options);
      else printScreen(peeked, options);
    }
    for (const [index, peeked] of all.entries()) {
      const failure = await show(peeked, index).catch(keepFailure);
      if (!failure) continue;
      printFailure(failure, Boolean(options.json));
      process.exitCode = all.length > 1 ? 1 : failure.exitCode;
    }
  });
}

function printScreen({ agent, screen }: Peeked, { json }: Options): void {
  if (json) printJson({ ...agent, screen });
  else print(screen);
}

async function printReply(api: Api, { agent }: Peeked, { json }: Options): Promise<void> {
  const { name, state, lastTurn, lastTurnDetail } = agent;
  const reply = await api.lastReply(agent.key);
  if (!reply) {
    const why =
      lastTurn && lastTurn !== 'answered'
        ? ` (${oneLine(outcomeInWords(name, lastTurn, lastTurnDetail ?? null))})`
        : '';
    throw new Failure(
      'no-reply',
      `${name} has no answer to show${why}. Without --reply, peek prints its screen.`,
    );
  }
  if (json) printJson({ ...agent, reply: reply.text, source: reply.source });
  else print(reply.text.trimEnd());
  if (reply.source === 'screen') printNote(`This was read from the screen of ${name}, so it may be cut.`);
  if (state === 'busy' || state === 'blocked')
    printNote(`${name} is ${state}, so this may be an earlier answer, or a part of one.`);
}
