import type { State } from '../../agents/reading.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { launchLease, type StartedAgent } from '../../ledger/started.ts';
import { Failure, ignoreFailure, Refusal } from '../../system/errors.ts';
import { randomWord } from '../../system/text.ts';
import { systemClock } from '../../system/time.ts';
import { listPanes, type Pane } from '../../system/tmux/panes.ts';
import { awaitExitStatus, lastRows, openSession, runIn } from '../../system/tmux/sessions.ts';
import type { Tmux } from '../../system/tmux/tmux.ts';
import type { Agent } from '../agent.ts';
import type { Fleet } from '../fleet.ts';
import type { Observation } from '../observation.ts';
import type { Profiles } from '../profiles.ts';
import { JUST_STARTED, placeOfPane } from './roster.ts';

const START_MS = 60_000;
const LOOK_MS = 200;
/** An agent may draw an empty box before it takes input, or before its trust dialog. */
const STILL_MS = 1500;
/** For a screen with a clock or an animation, which never stands still. */
const STEADY_MS = 5000;

/** One tmux server, with all that it takes to start an agent there. */
export interface Site {
  tmux: Tmux;
  fleet: Fleet;
  ledger: Ledger;
  profiles: Profiles;
}

/** Runs `work` as the only process that launches this name. Meanwhile its agent reads as `starting`. */
export async function whileLaunching<Result>(
  { tmux: { socket }, ledger: { leases }, fleet }: Site,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const lease = launchLease({ socket, name });
  const launching = leases.whileInLine(lease, (ticket) => {
    if (leases.holder(lease) === ticket) return work();
    throw new Refusal('name-taken', `${name} is being started just now. \`readback wait\` waits for it.`);
  });
  return launching.finally(() => fleet.relist());
}

/** Runs a command for a started agent: in its own dead pane, or else in a new session. Returns the pane. */
export async function launch(
  { tmux, fleet, ledger }: Site,
  started: StartedAgent,
  { cwd, command }: Pick<StartedAgent, 'cwd' | 'command'>,
): Promise<Pane> {
  const { name, startedAt } = started;
  const { panes, noServer } = await fleet.listAgents();
  // tmux writes `a.b` as `a_b`. After a reboot, tmux-resurrect may have put a shell in a session of the name.
  const isUsed = panes.some(({ session }) => session === name.replace(/[.:]/g, '_'));
  const id =
    panes.find((pane) => isLeftBy(name, pane))?.id ??
    (await openSession(tmux, isUsed ? `${name}-${randomWord(4)}` : name, !!noServer));
  await runIn(tmux, id, { name, startedAt, cwd, command });
  const pane = (await listPanes(tmux)).find((each) => each.id === id);
  if (!pane) throw closed(name);
  ledger.started.update(started, { place: placeOfPane(pane), since: Date.now() });
  return pane;
}

/** The dead pane of a started agent. No other is ever replaced. */
export function isLeftBy(name: string, { dead, startedAt, givenName }: Pane): boolean {
  return dead && startedAt !== undefined && givenName === name;
}

/**
 * Watches a launch until its agent stays at its box or at a dialog. If it ends, or the time is up, the error has the
 * pane's last rows.
 */
export async function awaitReady(
  site: Site,
  name: string,
  pane: Pane,
  isResuming = false,
): Promise<[Agent, Observation]> {
  const deadline = systemClock.tick() + START_MS;
  let steady = { state: '', since: 0, ansi: '', stillSince: 0 };
  for (; ; await systemClock.sleep(LOOK_MS)) {
    const { agents, panes } = await site.fleet.listAgents();
    const current = panes.find((each) => placeOfPane(each) === placeOfPane(pane));
    if (!current) throw closed(name);
    if (current.dead) throw await withRows(site, pane, 'exited', await howItEnded(site, name, current));
    const agent = agents.find((each) => each.pane === pane.id && each.state !== 'exited');
    const seen = agent && (await site.fleet.look(agent));
    const state = seen ? stateOf(seen, isResuming) : '';
    const [tick, ansi] = [systemClock.tick(), seen?.frame.ansi ?? ''];
    if (state !== steady.state) steady = { state, since: tick, ansi, stillSince: tick };
    else if (ansi !== steady.ansi) steady = { ...steady, ansi, stillSince: tick };

    const stays = tick - steady.stillSince >= STILL_MS || tick - steady.since >= STEADY_MS;
    const isAtRest = ['idle', 'draft', 'blocked'].includes(state);
    if (seen && isAtRest && stays) {
      const last = (await site.fleet.survey()).agents.find(({ key }) => key === seen.key);
      // Only its launch makes an idle agent read as `starting`.
      if (last?.state === seen.reading.state) return [{ ...last, state: stateOf(seen, isResuming) }, seen];
    }
    if (tick <= deadline + (isAtRest ? STEADY_MS : 0)) continue;
    const what = `${name} ${state === 'busy' ? 'is still at work after' : 'showed no agent that is ready in'} ${START_MS / 1000} s. It goes on in ${pane.id} until \`readback stop\` ends it.`;
    throw await withRows(site, pane, 'not-ready', what);
  }
}

function stateOf({ reading, profile }: Observation, isResuming: boolean): State {
  if (reading.rule !== JUST_STARTED) return reading.state;
  return isResuming && profile.resume?.loadsLate && reading.history.length === 0 ? 'starting' : 'idle';
}

async function howItEnded({ tmux }: Site, name: string, pane: Pane): Promise<string> {
  await awaitExitStatus(pane);
  const status = (await listPanes(tmux)).find(({ id }) => id === pane.id)?.exitStatus;
  return `The command of ${name} ended ${status === undefined ? 'by a signal' : `with status ${status}`}.`;
}

async function withRows({ tmux }: Site, { id }: Pane, code: string, what: string): Promise<Failure> {
  const rows = (await lastRows(tmux, id).catch(ignoreFailure)) ?? [];
  return new Failure(code, rows.length > 0 ? [`${what} Its last rows:`, ...rows].join('\n  ') : what);
}

function closed(name: string): Failure {
  return new Failure('closed', `The pane of ${name} was closed before its agent was ready.`);
}
