import { type Api, withApi } from '../../api/api.ts';
import { Failure } from '../../errors.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { print, printJson, printNote } from '../output.ts';

interface Options extends GlobalOptions {
  reply?: boolean;
}

export function peekCommand(target: string, options: Options): Promise<void> {
  return withApi(apiOptions(options), (api) =>
    (options.reply ? printReply : printScreen)(api, target, options),
  );
}

async function printScreen(api: Api, target: string, { json }: Options): Promise<void> {
  const { agent, screen } = await api.peek(target);
  if (json) printJson({ ...agent, screen });
  else print(screen);
}

async function printReply(api: Api, target: string, { json }: Options): Promise<void> {
  const { agent } = await api.peek(target);
  const { name, state } = agent;
  const reply = await api.lastReply(agent.key);
  if (!reply)
    throw new Failure('no-reply', `${name} has no answer to show. Without --reply, peek prints its screen.`);
  if (json) printJson({ ...agent, reply: reply.text, source: reply.source });
  else print(reply.text.trimEnd());
  if (reply.source === 'screen') printNote(`This was read from the screen of ${name}, so it may be cut.`);
  if (state === 'busy' || state === 'blocked')
    printNote(`${name} is ${state}, so this may be an earlier answer, or a part of one.`);
}
