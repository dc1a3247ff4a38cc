import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { Kind } from '../../src/demo/stand-in/behaviours.ts';
import { prepareStandIn } from '../../src/demo/stand-in/setup.ts';
import { processTable } from '../../src/system/processes/processes.ts';
import { type Command, type Event, type Faults, FILES, type Options } from '../stand-in/protocol.ts';
import type { Pane } from './pane.ts';
import { until } from './until.ts';

export interface StandInOptions extends Options {
  width?: number;
  height?: number;
  /** Runs it under a shell, so that its exit leaves a prompt and `start()` runs it again. */
  shell?: boolean;
}

export type StandIn = Awaited<ReturnType<typeof startStandIn>>;
type OpenPane = (argv: string[], options: { width?: number; height?: number; cwd: string }) => Promise<Pane>;

const quote = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** A stand-in that has not started: its command line, and the means to steer it and read its log. */
export function standInCommand({ root, id }: { root: string; id: string }, kind: Kind, options: Options) {
  const { folder, argv } = prepareStandIn(root, { id, kind, options });
  writeFileSync(join(folder, FILES.log), '');

  /** Its log, oldest first: all of it, or the events of these kinds. */
  function events(...kinds: Event['event'][]): (Event & { at: number })[] {
    const lines = readFileSync(join(folder, FILES.log), 'utf8').split('\n').slice(0, -1);
    return lines
      .map((line) => JSON.parse(line))
      .filter(({ event }) => !kinds.length || kinds.includes(event));
  }
  const texts = (...kinds: Event['event'][]) => events(...kinds).map(({ text }) => text);
  const pid = () => Number(texts('started').at(-1));

  /** Resolves once the stand-in has obeyed and written its new frame. */
  async function steer(command: Command) {
    const socket = connect(join(folder, FILES.control));
    socket.end(`${JSON.stringify(command)}\n`);
    await once(socket.resume(), 'close');
  }

  return {
    kind,
    folder,
    argv,
    pid,

    events,
    /** The messages that reached its model, whether submitted at once or taken from its queue. */
    received: () => texts('submitted', 'taken'),
    /** Every message that was ever put in its queue. */
    queued: () => texts('queued'),
    /** Every byte that it has read from the pane. */
    bytes: () => texts('input').join(''),

    steer,
    /** Runs a program as its tool, so that readback takes it for the caller. */
    run: (...argv: string[]) =>
      json(connect(join(folder, FILES.control)).end(`${JSON.stringify({ do: 'run', argv })}\n`)),
    /** Turns busy, until `finishTurn`. */
    holdTurn: (prompt?: string) => steer({ do: 'hold-turn', prompt }),
    /** Ends the running turn, and takes the oldest queued message. */
    finishTurn: () => steer({ do: 'finish-turn' }),
    /** The same, with these last words. */
    answer: (answer: string) => steer({ do: 'finish-turn', answer }),
    /** Ends the running turn with an error from the model. The fault `failTurns` does so to every turn. */
    failTurn: (error = '400 The model refused the request') => steer({ do: 'fail-turn', error }),
    interrupt: () => steer({ do: 'interrupt' }),
    /** What it answers from its next turn on. */
    willReply: (text: string) => steer({ do: 'set-reply', text }),
    openDialog: (command?: string, ...next: string[]) => steer({ do: 'open-dialog', command, next }),
    closeDialog: () => steer({ do: 'close-dialog' }),
    scroll: () => steer({ do: 'view', view: 'scrolled' }),
    openFilter: () => steer({ do: 'view', view: 'filter' }),
    unscroll: () => steer({ do: 'view', view: 'live' }),
    /** A person's half-written line. Unlike `type`, it adds nothing to `bytes()`. */
    draft: (text: string) => steer({ do: 'type', text }),
    wipe: () => steer({ do: 'wipe' }),
    say: (text: string, by: 'user' | 'agent' = 'agent') => steer({ do: 'say', by, text }),
    fault: (faults: Faults) => steer({ do: 'faults', faults }),
    /** Ends a `held` paste lag or echo lag. */
    catchUp: () => steer({ do: 'catch-up' }),
    /** Ends its wait for a usage limit now. */
    goOn: () => steer({ do: 'go-on' }),
  };
}

export async function startStandIn(
  { open, ...place }: { root: string; id: string; open: OpenPane },
  kind: Kind,
  { width, height, shell, ...options }: StandInOptions,
) {
  const standIn = standInCommand(place, kind, options);
  const { folder, argv, events, steer, pid } = standIn;
  const pane = await open(shell ? ['env', 'PS1=$ ', 'sh', '-i'] : argv, { width, height, cwd: folder });

  async function started(times: number) {
    await until(
      async () => `${pane.name} to start. It shows:\n${await pane.screen()}`,
      () => events('started').length >= times,
    );
    await pane.shows(/\S/);
  }

  async function start() {
    const times = events('started').length + 1;
    await pane.shows(/^\$\s*$/m);
    await pane.type(`${argv.map(quote).join(' ')}\r`);
    await started(times);
  }

  await (shell ? start() : started(1));

  return {
    ...pane,
    ...standIn,
    start,
    frame: () => pane.frame(argv.join(' ')),
    async exit() {
      await steer({ do: 'exit' });
      await until(`${pane.name} to exit`, () => !processTable().info(pid()));
    },
  };
}
