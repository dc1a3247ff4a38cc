import { type Command, InvalidArgumentError } from 'commander';
import { STATES, type State } from '../agents/reading.ts';
import type { Peeked } from '../api/agents.ts';
import type { Api } from '../api/api.ts';
import { type Agent, isHeldUp, lastWorkOf, stateStyle } from '../fleet/agent.ts';
import { Failure, isFailure, keepFailure } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import { outcomeInWords } from '../turns/wording.ts';
import { duration, type GlobalOptions, runWithApi } from './command.ts';
import { heading, paint, print, printFailure, printNote, printResult, TIMED_OUT, table } from './output.ts';

const WAIT_HELP = `
An agent counts as idle only once it is done with all that was sent to it:
also with the checks, the recovery and the report-backs of that work.

Exit codes:
  0 reached   124 timed out   1 an agent exited (with --any, all of them)`;

interface WaitOptions extends GlobalOptions {
  for?: State[];
  timeout?: number;
  any?: boolean;
}

interface PeekOptions extends GlobalOptions {
  reply?: boolean;
}

export function addAgentCommands(program: Command): void {
  program
    .command('wait')
    .description('block until agents are idle, or in another state')
    .argument('<target>', 'an agent; with a list or a glob, all of them')
    .option('--for <states>', 'a state, or several with commas (default: idle)', states)
    .option('--any', 'end as soon as one of them is there, and print only those that are')
    .option('--timeout <duration>', 'give up after this long', duration)
    .addHelpText('after', WAIT_HELP)
    .action(runWithApi(waitCommand));
  program
    .command('peek')
    .description("print an agent's screen, or its last answer")
    .argument('<target>', 'an agent, a list or a glob')
    .option('--reply', 'print only its last answer')
    .action(runWithApi(peekCommand));
  program
    .command('name')
    .description('name an agent')
    .argument('<pane>', 'its pane id, or any other target')
    .argument('<name>')
    .action(runWithApi(nameCommand));
  program
    .command('forget')
    .description('drop an exited agent from the list')
    .argument('<name>')
    .action(runWithApi(forgetCommand));
}

async function waitCommand(api: Api, target: string, options: WaitOptions): Promise<void> {
  const { for: states = ['idle'], timeout: timeoutMs, any } = options;
  const { reached, agents } = await api.wait(target, { states, timeoutMs, any });
  const results = agents.map((agent) => ({ ...agent, reached }));
  printResult(options, results, table(agents.map(rowOf)));
  if (reached) return;

  const others = agents.filter(({ state }) => !states.includes(state));
  const exited = others.filter(({ state }) => state === 'exited');
  const hasFailed = exited.length >= (any ? agents.length : 1);
  process.exitCode = hasFailed ? 1 : TIMED_OUT;
  if (hasFailed) printNote(`readback: ${namesOf(exited)} exited.`);
  else if (others.length > 0)
    printNote(
      `readback: timed out waiting for ${any ? 'one of ' : ''}${namesOf(others)} to be ${states.join(' or ')}.`,
    );
  else
    printNote('readback: timed out with a message still on its way, or unanswered. See `readback report`.');
}

function rowOf(agent: Agent): string[] {
  const { glyph, word, colour } = stateStyle(agent);
  const isNews = isHeldUp(agent) || agent.lastTurn === 'failed' || agent.endsWithQuestion;
  const note = isNews ? outcomeInWords(agent.name, lastWorkOf(agent)) : agent.question;
  return [oneLine(agent.name), paint(colour, `${glyph} ${word}`), oneLine(note ?? '')];
}

function namesOf(agents: Agent[]): string {
  return agents.map(({ name }) => oneLine(name)).join(', ');
}

function states(value: string): State[] {
  return value.split(',').map((word) => {
    const state = STATES.find((each) => each === word.trim());
    if (!state) throw new InvalidArgumentError(`The states are ${STATES.join(', ')}`);
    return state;
  });
}

async function peekCommand(api: Api, target: string, options: PeekOptions): Promise<void> {
  const all = await api.peekAll(target);
  async function show(peeked: Peeked | Failure, index: number): Promise<void> {
    if (isFailure(peeked)) throw peeked;
    const { agent, screen } = peeked;
    if (all.length > 1 && !options.json) print(heading(agent.name, index));
    if (options.reply) await printReply(api, agent, options);
    else printResult(options, { ...agent, screen }, screen);
  }
  for (const [index, peeked] of all.entries()) {
    const failure = await show(peeked, index).catch(keepFailure);
    if (!failure) continue;
    printFailure(failure, Boolean(options.json));
    process.exitCode = all.length > 1 ? 1 : failure.exitCode;
  }
}

async function printReply(api: Api, agent: Agent, options: PeekOptions): Promise<void> {
  const { name, state, lastTurn } = agent;
  const reply = await api.lastReply(agent.key);
  if (!reply) {
    const why =
      lastTurn && lastTurn !== 'answered' ? ` (${oneLine(outcomeInWords(name, lastWorkOf(agent)))})` : '';
    throw new Failure(
      'no-reply',
      `${name} has no answer to show${why}. Without --reply, peek prints its screen.`,
    );
  }
  printResult(options, { ...agent, reply: reply.text, source: reply.source }, reply.text.trimEnd());
  if (reply.source === 'screen') printNote(`This was read from the screen of ${name}, so it may be cut.`);
  if (state === 'busy' || state === 'blocked')
    printNote(`${name} is ${state}, so this may be an earlier answer, or a part of one.`);
}

async function nameCommand(api: Api, target: string, wanted: string, options: GlobalOptions): Promise<void> {
  const named = await api.rename(target, wanted);
  printResult(options, named, `The ${named.kind} in ${named.pane} is now called ${named.name}.`);
}

async function forgetCommand(api: Api, target: string, options: GlobalOptions): Promise<void> {
  const named = await api.forget(target);
  printResult(options, named, `Forgot ${named.name}. Its undelivered messages, if any, stay in the inbox.`);
}
