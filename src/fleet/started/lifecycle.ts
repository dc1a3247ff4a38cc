import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { profileOfCommand, restartCommand } from '../../agents/resume.ts';
import type { StartedAgent } from '../../ledger/started.ts';
import { codeOf, Failure, ignoreFailure, isSystemError, orElse, Refusal } from '../../system/errors.ts';
import { isRunning } from '../../system/processes/processes.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { systemClock } from '../../system/time.ts';
import type { Pane } from '../../system/tmux/panes.ts';
import { closePane } from '../../system/tmux/sessions.ts';
import type { Agent } from '../agent.ts';
import { resolveTarget } from '../targets.ts';
import { awaitReady, isLeftBy, launch, type Site, whileLaunching } from './launch.ts';
import { paneOfStarted } from './roster.ts';
import { isInOtherSession, sessionToResume } from './session.ts';
import { git, type Worktree, worktreeFor } from './worktree.ts';

/** How long an agent gets to end by itself once its pane has closed. */
const HANG_UP_MS = 5000;

export interface StartRequest {
  name: string;
  /** A line for the login shell. */
  command: string;
  /** A relative one is taken from the home folder. */
  cwd: string;
  /** A branch. */
  worktree?: string | undefined;
}

/** An agent as it was seen at the end of a start or a restart. */
export interface Launched extends Agent {
  /** It stayed idle. Otherwise it waits for a person: at a dialog, or with text in its box. */
  ready: boolean;
  /** The id of the session that it resumed. Null where it is in a new one, or one that its command chose. */
  resumed: string | null;
}

/** The folder in which an agent would start, and what git would do first. It changes nothing. */
export async function folderFor({ name, command, cwd, worktree }: StartRequest): Promise<Worktree> {
  if (name !== oneLine(name) || !/^(?![-@]|%\d+$)[^,*?]{1,64}$/u.test(name))
    throw new Refusal(
      'bad-name',
      `"${oneLine(name)}" cannot be a name. Use up to 64 characters with no comma, * or ?, and no - or @ in front.`,
    );
  if (!command.trim() || command.includes('\0')) throw new Refusal('usage', `Give ${name} a command to run.`);
  const given = resolve(homedir(), cwd.replace(/^~(?=\/|$)/, '.'));
  if (!isFolder(given))
    throw new Refusal('no-folder', `${oneLine(given)} is not a folder. Make it, or give ${name} another.`);
  const folder = realpathSync(given);
  return worktree === undefined ? { folder, gitArgs: null } : worktreeFor(folder, worktree);
}

export async function startAgent(site: Site, request: StartRequest): Promise<Launched> {
  const { tmux, fleet, ledger, profiles } = site;
  const { name, command } = request;
  const { folder: cwd, gitArgs } = await folderFor(request);
  const { agents, panes } = await fleet.listAgents();
  return whileLaunching(site, name, async () => {
    const old = ledger.started.find(tmux.socket, name);
    refuseIfTaken(name, agents, old);
    refuseIfSessionHas(name, panes);
    // Mail waits from here on.
    const now = Date.now();
    const started: StartedAgent = {
      ...{ socket: tmux.socket, name, startedAt: now, command, cwd, movedTo: null },
      ...{ kind: profileOfCommand(command, profiles.all)?.kind ?? '', place: null, agent: null },
      ...{ sessionId: null, sessionPath: null, sessionAgent: null, ended: null, since: now, revivals: 0 },
    };
    ledger.started.put(started);
    let pane: Pane | undefined;
    try {
      if (gitArgs) await git((await folderFor({ ...request, worktree: undefined })).folder, gitArgs);
      pane = await launch(site, started, started);
      const [agent] = await awaitReady(site, name, pane);
      return launched(agent, null);
    } catch (error) {
      // It may be at a login screen, where a person can go on.
      if (codeOf(error) === 'not-ready') throw error;
      if (pane) await closePane(tmux, pane.id).catch(ignoreFailure);
      if (old) ledger.started.put(old);
      else ledger.started.remove(started);
      throw error;
    }
  });
}

/** Brings back a started agent that is gone. Whatever goes wrong, its session's id is kept. */
export async function restartAgent(site: Site, target: string, revivals = 0): Promise<Launched> {
  const { tmux, fleet, ledger, profiles } = site;
  const { agents } = await fleet.listAgents();
  const { name } = startedAs(site, target, agents);
  return whileLaunching(site, name, async () => {
    const started = startedAs(site, name, agents);
    refuseIfTaken(name, agents, started);
    const profile = profiles.of(started.kind);
    const sessionId = profile && started.sessionId ? sessionToResume(started, profile) : undefined;
    const command = profile ? restartCommand(started.command, profile, sessionId, isFolder) : started.command;
    if (command === undefined)
      throw new Refusal(
        'not-restartable',
        `The command of ${name} may hold a prompt that cannot be left out, so it was not run again: ${oneLine(started.command)}. Start the agent with a plain command, and send it the prompt.`,
      );
    const cwd = started.movedTo && isFolder(started.movedTo) ? started.movedTo : started.cwd;
    ledger.started.update(started, { ended: null, since: Date.now(), revivals });
    try {
      const pane = await launch(site, started, { cwd, command });
      const [agent, seen] = await awaitReady(site, name, pane, Boolean(sessionId));
      if (!sessionId || seen.reading.state === 'blocked' || !isInOtherSession(seen, sessionId))
        return launched(agent, sessionId ?? null);
      // Its waiting mail is for an agent that remembers.
      await closePane(tmux, pane.id);
      throw new Failure(
        'not-resumed',
        `${name} came up in another session than ${sessionId}, and was closed. Its command was: ${oneLine(command)}`,
      );
    } catch (error) {
      const latest = ledger.started.find(tmux.socket, name) ?? started;
      // Any other trouble is tmux's or a person's doing, and the next look tells which.
      if (['exited', 'not-resumed'].includes(codeOf(error)))
        ledger.started.update(latest, { ended: 'failed' });
      else ledger.started.update(started, { ended: started.ended });
      throw error;
    }
  });
}

/** Closes a started agent's pane, and returns it once its processes have ended. A restart still resumes it. */
export async function stopAgent(site: Site, target: string, check: (agent: Agent) => void): Promise<Agent> {
  const { tmux, fleet, ledger } = site;
  const { agents, observations, otherPanes } = await fleet.survey();
  const started = startedAs(site, target, agents);
  const live = [...observations.values()];
  const pane = paneOfStarted(started, [...live.map((each) => each.pane), ...otherPanes]);
  const seen = live.find((each) => each.pane === pane);
  const agent = agents.find(
    ({ name, state, pid }) => name === started.name && state !== 'exited' && pid !== 0,
  );
  if (agent && agent.key !== seen?.key) throw notStarted(target);
  if (agent) check(agent);
  ledger.started.update(started, { ended: 'quit', since: Date.now() });
  if (pane) await closePane(tmux, pane.id);
  const pids = seen?.pids ?? [];
  const deadline = systemClock.tick() + HANG_UP_MS;
  while (pids.some(isRunning) && systemClock.tick() < deadline) await systemClock.sleep(50);
  for (const pid of pids.filter(isRunning)) orElse(false, isSystemError, () => process.kill(pid, 'SIGKILL'));
  return resolveTarget(started.name, (await fleet.listAgents()).agents);
}

function isFolder(path: string): boolean {
  return orElse(false, isSystemError, () => statSync(path).isDirectory());
}

function startedAs({ tmux, ledger }: Site, target: string, agents: Agent[]): StartedAgent {
  const find = (name: string): StartedAgent | undefined => ledger.started.find(tmux.socket, name);
  const started = find(target) ?? find(resolveTarget(target, agents).name);
  if (started) return started;
  throw notStarted(target);
}

function notStarted(target: string): Refusal {
  return new Refusal(
    'not-started',
    `readback did not start ${oneLine(target)}, and so leaves its pane alone.`,
  );
}

function refuseIfTaken(name: string, agents: Agent[], started?: StartedAgent): void {
  const isRunningNow = agents.some((each) => each.name === name && each.state !== 'exited');
  if (started?.ended === null)
    throw new Refusal('name-taken', `${name} is running. To end it first: readback stop ${shellQuote(name)}`);
  if (isRunningNow) throw nameTaken(name);
}

export function refuseIfSessionHas(name: string, panes: Pane[]): void {
  if (panes.some((pane) => !isLeftBy(name, pane) && [pane.session, pane.givenName].includes(name)))
    throw nameTaken(name);
}

function nameTaken(name: string): Refusal {
  return new Refusal(
    'name-taken',
    `An agent or a tmux session is already called ${name}. Rename it, or choose another name.`,
  );
}

function launched(agent: Agent, resumed: string | null): Launched {
  return { ...agent, ready: agent.state === 'idle', resumed };
}
