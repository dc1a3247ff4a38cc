import { once } from 'node:events';
import { type Command, Option } from 'commander';
import type { ListedAgent } from '../api/agents.ts';
import type { Api } from '../api/api.ts';
import { type Agent, summaryLine } from '../fleet/agent.ts';
import type { OtherPane } from '../machines/local/agents.ts';
import type { Overview } from '../machines/watcher.ts';
import { type GlobalOptions, runWithApi } from './command.ts';
import { printJson, printNote, printResult } from './output.ts';
import { printAgents, printChanges } from './tables/agents.ts';

const NO_AGENTS = `No agents are running in this tmux server. Start one in a pane, or try \`readback demo\`.
If one is running, \`readback ls --all\` lists its pane, and \`readback learn PANE --as KIND\` teaches readback that agent.`;

/** `ls --watch` prints a line when one of these changes. */
const WATCHED = [
  'name',
  'state',
  'draft',
  'stuck',
  'queued',
  'question',
  'lastTurn',
  'lastTurnDetail',
  'waitsFor',
  'resumesAt',
  'stall',
  'unread',
  'task',
  'answerPreview',
  'branch',
] as const;

interface Options extends GlobalOptions {
  all?: boolean;
  watch?: boolean;
  summary?: boolean;
}

export function addLsCommand(program: Command): void {
  program
    .command('ls')
    .description('list agents and their states')
    .option('--all', 'include panes that hold no agent')
    .option('--watch', 'go on, with a line for each change')
    .addOption(new Option('--summary', "one short line, for tmux's status bar").conflicts(['all', 'watch']))
    .action(runWithApi(lsCommand));
}

async function lsCommand(api: Api, options: Options): Promise<void> {
  if (!options.summary) return options.watch ? watch(api, options) : list(api, options);
  const summary = await api.summary();
  printResult(options, summary, summaryLine(summary));
}

async function list(api: Api, { all, json }: Options): Promise<void> {
  const printRows = json ? printRowsAsJson : printAgents;
  const { agents, otherPanes, noServer } = await api.list((local) =>
    printRows(local.agents, all ? local.otherPanes : []),
  );
  const remote = agents.filter(({ host }) => host);
  printRows(remote, all ? otherPanes.filter(({ host }) => host) : []);
  for (const { kind, detail } of api.warnings()) if (kind.startsWith('profile:')) printNote(detail);
  if (remote.length === 0 && (noServer || agents.length === 0)) printNote(noServer?.message ?? NO_AGENTS);
}

async function watch(api: Api, { json }: Options): Promise<void> {
  const printRows = json ? printJson : printChanges;
  await api.checkTmux();
  let printed = new Map<string, Agent>();
  let lastTrouble: Overview['trouble'] = null;
  let lastWarnings: Overview['warnings'] = [];
  api.watch(({ agents, trouble, warnings }) => {
    printRows(agents.filter((agent) => hasChanged(agent, printed.get(agent.key))));
    printed = new Map(agents.map((agent) => [agent.key, agent]));
    if (trouble && trouble !== lastTrouble) printNote(trouble.detail);
    for (const warning of warnings) if (!lastWarnings.includes(warning)) printNote(warning.detail);
    lastTrouble = trouble;
    lastWarnings = warnings;
  });
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM'), once(process.stdout, 'error')]);
}

function hasChanged(agent: Agent, before: Agent | undefined): boolean {
  if (!before || agent.dialog?.id !== before.dialog?.id || !agent.unreachable !== !before.unreachable)
    return true;
  return WATCHED.some((field) => (agent[field] ?? null) !== (before[field] ?? null));
}

function printRowsAsJson(agents: ListedAgent[], others: OtherPane[]): void {
  const noAgent = { kind: null, state: 'unknown', draft: null, stuck: false, queued: false };
  const panes = others.map(({ id, host, session, window, cwd }) => {
    const name = `${host ? `${host}:` : ''}${session}${id}`;
    return { name, host, pane: id, ...noAgent, session, window, cwd };
  });
  printJson(agents, panes);
}
