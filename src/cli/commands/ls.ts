import { once } from 'node:events';
import cliTruncate from 'cli-truncate';
import type { Core } from '../../delivery/core.ts';
import { raiseAlarms } from '../../delivery/courier/alarms.ts';
import type { Overview } from '../../delivery/desk.ts';
import { mailCounter } from '../../delivery/inbox.ts';
import { remoteAgents } from '../../delivery/remote-agents.ts';
import { survey } from '../../delivery/survey.ts';
import { watchAll } from '../../delivery/watch-all.ts';
import type { Agent } from '../../fleet/agent.ts';
import { lookOf } from '../../fleet/looks.ts';
import { summarise, summaryLine } from '../../fleet/summary.ts';
import { oneLine } from '../../screen/plain.ts';
import { formatAge, formatClock } from '../../time.ts';
import type { Pane } from '../../tmux/panes.ts';
import { type GlobalOptions, tether, withCore } from '../context.ts';
import { prepareForLongWatch } from '../long-watch.ts';
import { paint, print, printJson, table, tell } from '../output.ts';

const NOTE_WIDTH = 60;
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
  return withCore(options, (core) => show(core, options));
}

async function sumUp(core: Core, { json }: Options): Promise<void> {
  const [{ agents }, remote] = await Promise.all([survey(core), remoteAgents(core)]);
  const down = new Set(remote.flatMap(({ host, unreachable }) => (unreachable ? host : [])));
  // A status bar asks all night, so an alarm is raised even where no courier runs.
  await raiseAlarms(core);
  const counts = summarise(
    [...agents, ...remote.filter(({ kind }) => kind !== 'host')],
    core.ledger.messages.open().filter(({ status }) => status !== 'sending').length,
    core.ledger.alarms.unacknowledged().length,
  );
  const summary = core.config.hosts ? { ...counts, unreachable: down.size } : counts;
  if (json) printJson(summary);
  else print(summaryLine(summary));
}

async function list(core: Core, { all, json }: Options): Promise<void> {
  const asked = remoteAgents(core);
  const { agents, otherPanes, noServer } = await survey(core);
  // The local rows never wait for a host.
  printRows(core, agents, all ? otherPanes : [], json);
  const remote = await asked;
  printRows(core, remote, [], json);
  if (remote.length === 0 && (noServer || agents.length === 0)) tell(noServer?.message ?? NO_AGENTS);
}

function printRows(core: Core, agents: Agent[], others: Pane[], json: boolean | undefined): void {
  const undelivered = mailCounter(core);
  if (json)
    printJson(
      ...agents.map((agent) => ({ ...agent, undelivered: undelivered(agent) })),
      ...others.map(otherPaneJson),
    );
  else
    print(...table([...agents.map((agent) => row(agent, undelivered(agent))), ...others.map(otherPaneRow)]));
}

async function feed(core: Core, options: Options): Promise<void> {
  const { Feed } = await import('../../hosts/feed.ts');
  await core.fleet.roll();
  const updates = new Feed(options.feed === 'frames', printJson);
  const watcher = watchAll(core, (overview) => updates.show(overview));
  await interrupted(options);
  updates.stop();
  await watcher.stop();
}

async function watch(core: Core, options: Options): Promise<void> {
  const { json } = options;
  // Fails at once where tmux is missing, as a plain `ls` does.
  await core.fleet.roll();
  let printed = new Map<string, Agent>();
  let lastTrouble: Overview['trouble'] = null;
  const watcher = watchAll(core, ({ agents, trouble }) => {
    const changed = agents.filter(
      (agent) => agent !== printed.get(agent.key) && gist(agent) !== gist(printed.get(agent.key)),
    );
    printed = new Map(agents.map((agent) => [agent.key, agent]));
    if (json) printJson(...changed);
    else
      print(
        ...table(
          changed.map((agent) => [
            paint('dim', formatClock(Date.now(), { seconds: true })),
            ...row(agent, 0),
          ]),
        ),
      );
    if (trouble && trouble !== lastTrouble) tell(trouble.detail);
    lastTrouble = trouble;
  });
  await interrupted(options);
  await watcher.stop();
}

function interrupted(options: Options): Promise<unknown> {
  const signals = [once(process, 'SIGINT'), once(process, 'SIGTERM')];
  return Promise.race([...signals, once(process.stdout, 'error'), once(tether(options), 'abort')]);
}

/** What counts as a change. */
function gist(agent: Agent | undefined): string {
  return agent
    ? JSON.stringify([
        agent.name,
        agent.state,
        agent.draft,
        agent.stuck,
        agent.queued,
        agent.question,
        !agent.unreachable,
      ])
    : '';
}

function row(agent: Agent, undelivered: number): string[] {
  const { glyph, word, colour } = lookOf(agent);
  const age = formatAge(Date.now() - ((agent.stuck && agent.draftSince) || agent.since));
  const text = cliTruncate(oneLine(agent.unreachable ?? agent.question ?? agent.draft ?? ''), NOTE_WIDTH);
  const note = [
    undelivered > 0 && paint('magenta', `✉${undelivered}`),
    agent.queued && 'queued',
    agent.draftId && `(${agent.draftId})`,
    text,
  ];
  return [
    `${paint(colour, glyph)} ${agent.name}`,
    agent.pane,
    agent.kind,
    paint(colour, word),
    age,
    note.filter(Boolean).join(' '),
  ];
}

function otherPaneRow({ id, session, facts }: Pane): string[] {
  return [`  ${oneLine(session)}`, id, oneLine(facts.pane_current_command ?? ''), 'no agent'].map((cell) =>
    paint('dim', cell),
  );
}

function otherPaneJson({ id, session, window, cwd }: Pane): object {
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
