import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { builtInTexts } from '../../agents/built-in-files.ts';
import { compileProfile } from '../../agents/format/compile.ts';
import { isTable, merge, type Table } from '../../agents/format/merge.ts';
import { programIn } from '../../agents/identify.ts';
import { infer } from '../../agents/learning/learn.ts';
import { toToml } from '../../agents/learning/patterns.ts';
import type { Recording } from '../../agents/learning/recording.ts';
import type { Topic } from '../../agents/learning/topics.ts';
import type { Profile } from '../../agents/profile.ts';
import { formatOf } from '../../agents/transcripts/formats.ts';
import { takesNoKeys, withLease } from '../../delivery/actions/at-pane.ts';
import { argvOf, findAgent } from '../../fleet/agent-process.ts';
import { resolvePane } from '../../fleet/targets.ts';
import { isShell, RELAY } from '../../fleet/tracking.ts';
import { lookupOf } from '../../fleet/transcripts/locate.ts';
import { filesWith } from '../../fleet/transcripts/search.ts';
import { kindOfFile, profilesFolder, readProfileFiles } from '../../system/config/profile-files.ts';
import { Failure, isSystemError, messageOf, Refusal } from '../../system/errors.ts';
import { writeAtomically } from '../../system/files/text-file.ts';
import { exists, processTable, startTime, workingFolderOf } from '../../system/processes/processes.ts';
import { EMBEDS_A_TERMINAL, foregroundOf, type ProcessTable } from '../../system/processes/table.ts';
import { escapeRegExp, oneLine, randomWord } from '../../system/text.ts';
import { capturePanes, type Pane } from '../../system/tmux/panes.ts';
import type { Context } from '../context.ts';
import type { CallOptions } from '../protocol.ts';
import { refuseBadFile } from './explain.ts';
import { Probe, type Terminal } from './probe.ts';

/** These start an agent, and are none. */
const LAUNCHER = /^(npm|npx|pnpm|yarn|bunx|uvx?|pipx|poetry|cargo|go|make|mise|direnv|time)$/;
const OTHER_INTERPRETER = /^(python|ruby|perl|php|java|lua)[\d.]*$/i;

export interface LearnRequest {
  target: string;
  as: string;
  /** The pane holds an idle agent with an empty box. Without it, the refusal `needs-yes` says what would be done. */
  yes?: boolean | undefined;
  /** The kind's own file may be rewritten. Without it, the refusal is `file-exists`. */
  overwrite?: boolean | undefined;
}

export interface Learnt {
  kind: string;
  pane: string;
  /** Null where its profile already read all that was seen. */
  file: string | null;
  /** The folder of labelled frames, for `profile check`. */
  frames: string;
  notLearnt: Topic[];
}

/** Writes a profile for the agent in a pane, by typing into it and watching. */
export async function learn(
  context: Context,
  request: LearnRequest,
  { signal }: CallOptions<Learnt>,
): Promise<Learnt> {
  const { profiles, server } = context;
  const { target, as: kind } = request;
  if (!kindOfFile(`${kind}.toml`))
    throw new Refusal('bad-name', 'A kind has up to 32 small letters, digits, - and _, and a letter first.');
  refuseBadFile(await profiles.load(), kind);
  const { agents, panes, noServer } = await server.fleet.listAgents();
  if (noServer) throw noServer;
  const pane = resolvePane(
    agents.find(({ name, state }) => name === target && state !== 'exited')?.pane ?? target,
    panes,
  );
  const table = processTable();
  const { first, own, name, process: shape } = programOfPane(pane, table);
  const found = findAgent(pane, table, profiles);
  const isOther = found && found.profile.kind !== kind;
  if (isOther && profiles.of(kind))
    throw new Refusal(
      'has-agent',
      `${pane.id} runs ${found.profile.kind}, not ${kind}. Give that kind, or a new one.`,
    );
  const { state, rule } =
    (found && (await server.fleet.look({ key: found.key, pane: pane.id }))?.reading) ?? {};
  if (state === 'busy' || rule === 'dialog')
    throw new Refusal('busy', `The agent in ${pane.id} is ${state}. Try again once it is idle.`);
  if (pane.facts.pane_in_mode || pane.inputOff) throw takesNoKeys();
  if (!request.yes)
    throw new Refusal(
      'needs-yes',
      `${pane.id} runs ${oneLine(name)}. It must be an idle agent with an empty box: readback will paste and clear test texts there, and send three harmless prompts.${isOther ? ` ${kind} will take the place of ${found.profile.kind} in every pane.` : ''}`,
    );
  ownText(request);

  const { pid } = first;
  const [pids, argv, since] = [own.map((each) => each.pid), argvOf(table, own), Date.now()];
  const cwd = (): string => workingFolderOf(pid) ?? pane.cwd;
  const lookup = lookupOf({ pid, pids, argv, cwd, title: '', startedAt: startTime(first) });
  const process = { pids, cwd: lookup.cwd, home: lookup.home };
  const recording: Recording = {
    mark: `rb${randomWord(4)}`,
    empty: [],
    pastes: [],
    turns: [],
    files: [],
    process,
  };
  const word = randomWord(6);
  const probe = () => new Probe(terminalOf(context, pane, pid, argv, signal), recording).run(word);
  await (found ? withLease(server.sender, found.key, probe) : probe());
  recording.files = filesWith(word, since, name, lookup);

  const learnt = save(request, recording, found && !isOther ? undefined : shape, profiles.of(kind));
  await profiles.load();
  return { kind, pane: pane.id, ...learnt };
}

/** The agent's processes, and the `[process]` table that tells its first. */
function programOfPane({ id, pid, dead }: Pane, table: ProcessTable) {
  const foreground = dead ? [] : foregroundOf(table, pid);
  const programs = foreground.map((each) => ({ each, ...programIn(table.commandLine(each.pid)) }));
  const first = programs.find(
    ({ each, name }) => !isShell(table, each) && !LAUNCHER.test(name.replace(/( |-cli).*/, '')),
  );
  const refuse = (why: string): Refusal => new Refusal('not-an-agent', `${why} Nothing was typed.`);
  if (!first) throw refuse(`${id} holds only a shell. Start the agent there first.`);
  const { each, name, path, argv } = first;
  if (RELAY.test(name))
    throw refuse(
      `${id} runs ${name}. Learn the agent where it runs, copy its profile here, and use \`track\`.`,
    );
  const script = OTHER_INTERPRETER.test(name) ? argv.slice(1).find((word) => !word.startsWith('-')) : path;
  if (!path || !script || name === 'readback' || EMBEDS_A_TERMINAL.test(name))
    throw refuse(`${id} runs ${oneLine(name)}, which is no agent.`);
  const end = (parts: number): string => escapeRegExp(script.split('/').slice(-parts).join('/'));
  // Many programs have a script of such a name.
  const isCommon = /(^|\/)(index|main|cli|app)(\.\w+)?$/.test(script);
  const process: Table =
    script !== path
      ? {
          command: `/^${escapeRegExp(name.replace(/[\d.]+$/, ''))}[\\d.]* (.*[ /])?${end(isCommon ? 2 : 1)}( |$)/`,
        }
      : isCommon
        ? { path: `/(^|/)${end(3)}$/` }
        : { names: [name] };
  return { first: each, own: foreground.slice(foreground.indexOf(each)), name, process };
}

function terminalOf(
  { server: { tmux, sender } }: Context,
  seen: Pane,
  pid: number,
  argv: string,
  signal?: AbortSignal,
): Terminal {
  // Under a script, tmux names the shell both before the agent's exit and after.
  const pane = /sh$/.test(seen.facts.pane_current_command ?? '') ? { ...seen, wrappedPid: pid } : seen;
  const write = async (isWritten: Promise<boolean>): Promise<void> => {
    if (!(await isWritten)) throw new Failure('not-learnt', `${pane.id} has stopped taking keys.`);
  };
  return {
    clock: sender.clock,
    paste: (text) => write(sender.panes.paste(pane, text)),
    press: (bytes) => write(sender.panes.press(pane, bytes)),
    async look() {
      const now = (await capturePanes(tmux, [pane.id])).get(pane.id);
      if (signal?.aborted) throw new Failure('not-learnt', 'Learning was stopped.');
      if (!now || !exists(pid)) throw new Failure('not-learnt', `The program in ${pane.id} has ended.`);
      return { ansi: now.ansi, pane: now.pane.facts, argv };
    },
  };
}

/** The kind's own file, if it has one that may be rewritten. */
function ownText({ as: kind, overwrite }: LearnRequest): string | undefined {
  const file = readProfileFiles().find((each) => each.kind === kind);
  if (!file || (overwrite && file.text !== undefined)) return file?.text;
  throw new Refusal(
    'file-exists',
    `${file.path} would be rewritten with what is learnt. Its keys stay, but not its comments.`,
  );
}

/** `shape` tells the agent's process, where its kind does not yet. */
function save(
  request: LearnRequest,
  recording: Recording,
  shape: Table | undefined,
  known: Profile | undefined,
) {
  const { as: kind } = request;
  const before = ownText(request);
  const [old, builtIn] = [parse(before ?? ''), builtInTexts()];
  const process = shape && withProgram(old.process ?? parse(builtIn.get(kind) ?? '').process, shape);
  const textOf = (table: Table): string =>
    toToml(merge({ process, ...old }, { ...table, ...(process && { process }) }));
  const others = readProfileFiles().flatMap(({ kind, text }): [string, string][] =>
    text ? [[kind, text]] : [],
  );
  const mend = (table: Table): Profile => {
    const data = compileProfile(kind, builtIn, new Map([...others, [kind, textOf(table)]]));
    return { ...data, transcript: data.transcript && formatOf(data.transcript) };
  };
  const { table, notLearnt, frames } = infer(recording, known && mend);
  const [file, folder] = [join(profilesFolder(), `${kind}.toml`), join(profilesFolder(), `${kind}.frames`)];
  const isNews = process !== undefined || Object.keys(table).length > 0;
  const keep = (name: string, text: string): void =>
    writeFileSync(join(folder, `${recording.mark}-${name}`), text, { flag: 'wx', mode: 0o600 });
  try {
    mkdirSync(folder, { recursive: true });
    for (const [at, { frame, expect }] of frames.entries())
      keep(`${at + 1}-${expect.state}.json`, JSON.stringify({ agent: kind, expect, ...frame }, null, 1));
    if (isNews && before !== undefined) keep('before.toml', before);
    if (isNews) writeAtomically(file, textOf(table), 0o644);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new Failure(
      'not-saved',
      `Cannot save the profile (${messageOf(error)}). Make ${profilesFolder()} writable.`,
    );
  }
  return { file: isNews ? file : null, frames: folder, notLearnt };
}

/** A mend replaces `[process]` whole, so it repeats the programs that the kind has. */
function withProgram(old: unknown, shape: Table): Table {
  if (!isTable(old)) return shape;
  const sourceOf = (pattern: unknown): string =>
    /^\/(.+)\/\w*$/.exec(String(pattern))?.[1] ?? escapeRegExp(String(pattern));
  const joined = Object.entries(shape).map(([key, value]) => {
    if (!old[key]) return [key, value];
    return [key, key === 'names' ? [old.names, value].flat() : `/${sourceOf(old[key])}|${sourceOf(value)}/`];
  });
  return { ...old, ...Object.fromEntries(joined) };
}
