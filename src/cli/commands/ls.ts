import { once } from 'node:events';
import { type Api, withApi } from '../../api/api.ts';
import type { ListedAgent, OtherPane } from '../../api/list.ts';
import type { Agent } from '../../fleet/agent.ts';
import { summaryLine } from '../../fleet/summary.ts';
import type { Overview } from '../../machines/watcher.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import { formatClock } from '../../system/time.ts';
import { agentRow, fitted } from '../agent-rows.ts';
import { apiOptions, type GlobalOptions, stdinClosed } from '../context.ts';
import { paint, print, printJson, printNote } from '../output.ts';
import { prepareForLongWatch } from '../v8-flags.ts';

const NO_AGENTS = 'No agents are running in this tmux server. Start one in a pane, or try `readback demo`.';

interface Options extends GlobalOptions {
  all?: boolean;
  watch?: boolean;
  summary?: boolean;
  /** Another readback is watching, and wants this much. */
  feed?: 'agents' | 'frames';
}

export function lsCommand(options: Options): Promise<void> {
  const show = options.summary ? sumUp : options.feed ? feed : options.watch ? watch : list;
  if (options.feed || options.watch) prepareForLongWatch();
  return withApi(apiOptions(options), (api) => show(api, options));
}

async function sumUp(api: Api, { json }: Options): Promise<void> {
  const summary = await api.summary();
  if (json) printJson(summary);
  else print(summaryLine(summary));
}

async function list(api: Api, { all, json }: Options): Promise<void> {
  const { agents, noServer } = await api.list((local) =>
    printRows(local.agents, all ? local.otherPanes : [], json),
  );
  const remote = agents.filter(({ host }) => host);
  printRows(remote, [], json);
  for (const { kind, detail } of api.warnings()) if (kind.startsWith('profile:')) printNote(detail);
  if (remote.length === 0 && (noServer || agents.length === 0)) printNote(noServer?.message ?? NO_AGENTS);
}

function printRows(agents: ListedAgent[], others: OtherPane[], json: boolean | undefined): void {
  const { columns } = process.stdout;
  const rows = agents.map((agent) => agentRow(agent, agent.undelivered, columns));
  if (json) printJson(agents, others.map(otherPaneJson));
  else print(fitted([...rows, ...others.map(otherPaneRow)], columns));
}

function feed(api: Api, options: Options): Promise<void> {
  return api.feed(options.feed === 'frames', printJson, interrupted(options));
}

async function watch(api: Api, options: Options): Promise<void> {
  const { json } = options;
  await api.checkTmux();
  let printed = new Map<string, Agent>();
  let lastTrouble: Overview['trouble'] = null;
  let lastWarnings: Overview['warnings'] = [];
  api.watch(({ agents, trouble, warnings }) => {
    const changed = agents.filter(
      (agent) => agent !== printed.get(agent.key) && changeKey(agent) !== changeKey(printed.get(agent.key)),
    );
    printed = new Map(agents.map((agent) => [agent.key, agent]));
    if (json) printJson(...changed);
    else printChanges(changed);
    if (trouble && trouble !== lastTrouble) printNote(trouble.detail);
    for (const warning of warnings) if (!lastWarnings.includes(warning)) printNote(warning.detail);
    lastTrouble = trouble;
    lastWarnings = warnings;
  });
  await interrupted(options);
}

function printChanges(agents: Agent[]): void {
  const { columns } = process.stdout;
  const clock = paint('dim', formatClock(Date.now(), { seconds: true }));
  const rows = agents.map((agent) => [clock, ...agentRow(agent, 0, columns)]);
  print(fitted(rows, columns));
}

function interrupted(options: Options): Promise<unknown> {
  const signals = [once(process, 'SIGINT'), once(process, 'SIGTERM')];
  return Promise.race([...signals, once(process.stdout, 'error'), once(stdinClosed(options), 'abort')]);
}

/** What counts as a change. */
function changeKey(agent: Agent | undefined): string {
  return agent
    ? JSON.stringify([
        agent.name,
        agent.state,
        agent.draft,
        agent.stuck,
        agent.queued,
        agent.question,
        agent.lastTurn,
        agent.lastTurnDetail,
        agent.unread,
        agent.dialog?.id,
        agent.task,
        agent.answerPreview,
        agent.branch,
        !agent.unreachable,
      ])
    : '';
}

function otherPaneRow({ id, session, command }: OtherPane): string[] {
  return [`  ${oneLine(session)}`, id, oneLine(command), 'no agent'].map((cell) => paint('dim', cell));
}

function otherPaneJson({ id, session, window, cwd }: OtherPane): object {
  return {
    name: `${session}${id}`,
    host: null,
    pane: id,
    kind: null,
    state: 'unknown',
    draft: null,
    stuck: false,
    queued: false,
    session,
    window,
    cwd,
  };
}
