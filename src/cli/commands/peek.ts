import type { Core } from '../../delivery/core.ts';
import { lastReply, peek } from '../../delivery/peek.ts';
import { Failure } from '../../errors.ts';
import { type GlobalOptions, withCore } from '../context.ts';
import { print, printJson, tell } from '../output.ts';

interface Options extends GlobalOptions {
  reply?: boolean;
}

export function peekCommand(target: string, options: Options): Promise<void> {
  return withCore(options, (core) => (options.reply ? printReply : printScreen)(core, target, options));
}

async function printScreen(core: Core, target: string, { json }: Options): Promise<void> {
  const { agent, screen } = await peek(core, target);
  if (json) printJson({ ...agent, screen });
  else print(screen);
}

async function printReply(core: Core, target: string, { json }: Options): Promise<void> {
  const { agent } = await peek(core, target);
  const { name, state } = agent;
  const reply = await lastReply(core, agent);
  if (!reply)
    throw new Failure('no-reply', `${name} has no answer to show. Without --reply, peek prints its screen.`);
  if (json) printJson({ ...agent, reply: reply.text, source: reply.source });
  else print(reply.text.trimEnd());
  if (reply.source === 'screen') tell(`This was read from the screen of ${name}, so it may be cut.`);
  if (state === 'busy' || state === 'blocked')
    tell(`${name} is ${state}, so this may be an earlier answer, or a part of one.`);
}
