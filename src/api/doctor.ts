import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reviveCouriers } from '../courier/detach.ts';
import { finishUpgrade } from '../courier/upgrade.ts';
import { MailLedger } from '../delivery/store.ts';
import { type Agent, stateStyle } from '../fleet/agent.ts';
import type { Observation } from '../fleet/observation.ts';
import { Profiles } from '../fleet/profiles.ts';
import { type Witness, witnessOf } from '../fleet/transcripts/transcripts.ts';
import { unknownFormOf } from '../fleet/transcripts/unknown-form.ts';
import { type Context, createContext } from '../machines/context.ts';
import { messageOf } from '../system/errors.ts';
import { stateFolder } from '../system/files/folders.ts';
import { plural } from '../system/text.ts';
import { formatAge } from '../system/time.ts';
import { type SocketChoice, Tmux } from '../system/tmux/tmux.ts';
import {
  broken,
  type Check,
  examineConfig,
  examineLocale,
  examineServer,
  examineState,
  examineTmux,
  type Finding,
  ok,
  warning,
} from './checks.ts';
import { unprovenText } from './transcript-checks.ts';

/** Every check that can be made. Only one that needs a broken piece is left out. It types nothing. */
export async function doctor(socket: SocketChoice): Promise<Check[]> {
  const tmux = new Tmux(socket);
  const home = stateFolder();
  const profiles = new Profiles();
  const checks: Check[] = [];
  /** A failure becomes the finding: its message already names the cause and the remedy. */
  async function passes(check: Check['check'], examine: () => Promise<Finding>): Promise<boolean> {
    const finding = await examine().catch((error) => broken(messageOf(error)));
    checks.push({ check, ...finding });
    return finding.status !== 'broken';
  }

  const hasServer =
    (await passes('tmux', () => examineTmux(tmux))) && (await passes('server', () => examineServer(tmux)));
  await passes('locale', async () => examineLocale(process.env));
  await passes('config', () => examineConfig(profiles));
  const hasLedger = await passes('state', () => examineState(home));
  if (hasLedger) {
    await passes('courier', () => withContext(socket, profiles, home, examineCourier));
    checks.push(...(await withContext(socket, profiles, home, checkNotifications)));
  }
  if (!hasServer) return [...checks, ...checkProfiles(profiles)];
  const agents = hasLedger
    ? withContext(socket, profiles, home, checkAgents)
    : checkAgentsWithoutLedger(socket, profiles);
  return [
    ...checks,
    ...(await agents.catch((error): Check[] => [{ check: 'agent', ...broken(messageOf(error)) }])),
    // Last, since a slow pattern shows only once it has met a screen.
    ...checkProfiles(profiles),
  ];
}

/** The config plays no part in a look, so a broken one is no obstacle. */
async function withContext<Result>(
  socket: SocketChoice,
  profiles: Profiles,
  home: string,
  work: (context: Context) => Result | Promise<Result>,
): Promise<Result> {
  const ledger = new MailLedger(home);
  try {
    const context = createContext(socket, { config: {}, profiles }, ledger);
    finishUpgrade(context, context.server.socket);
    return await work(context);
  } finally {
    ledger.db.close();
  }
}

async function checkAgentsWithoutLedger(socket: SocketChoice, profiles: Profiles): Promise<Check[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'readback-doctor-'));
  try {
    return await withContext(socket, profiles, scratch, checkAgents);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function examineCourier(context: Context): Finding {
  const { ledger, server } = context;
  reviveCouriers(context, server.socket);
  const open = ledger.messages.openOn(server.socket);
  const waiting = open.filter(({ progress }) => progress.status !== 'sending').length;
  const mail = plural(waiting, 'undelivered message');
  const isOff = process.env.READBACK_COURIER === 'off';
  if (ledger.roles.isCourierRunning(server.socket)) return ok(`running, with ${mail}`);
  if (ledger.roles.isCourierStarting(server.socket))
    return warning(
      `None was running for ${mail}, so one was started. \`readback service install\` keeps one after a reboot.`,
    );
  if (waiting > 0) {
    const cause = isOff ? ', and READBACK_COURIER=off keeps a send from starting one' : '';
    return broken(`No courier is running for ${mail}${cause}. Run \`readback courier\`, or open the deck.`);
  }
  if (!isOff) return ok('not running; a send starts one when it is needed');
  return warning(
    'READBACK_COURIER=off, so mail moves only while the deck or `readback courier` runs. Unset it to let a send start one.',
  );
}

/** One check for each channel whose last notification failed. */
function checkNotifications({ ledger }: Context): Check[] {
  return ledger.warnings
    .all()
    .filter(({ kind }) => kind !== 'ledger-replaced')
    .map(({ kind, detail, at }) => ({
      check: kind === 'courier' ? kind : 'notification',
      ...warning(`${detail} That was ${formatAge(Date.now() - at)} ago; \`readback ack\` clears this.`),
    }));
}

/** One check for each of the user's profile files. */
function checkProfiles(profiles: Profiles): Check[] {
  return profiles.files().map(({ path, problem }) => ({
    check: 'profile',
    ...(problem ? broken(problem) : ok(path)),
  }));
}

async function checkAgents(context: Context): Promise<Check[]> {
  const { agents, observations } = await context.server.fleet.survey();
  if (agents.length > 0)
    return agents.map((agent) =>
      checkAgent(agent, observations.get(agent.key), unprovenText(context, agent.key)),
    );
  const advice =
    'No agent was found. Start one in tmux; `readback ls --all` lists the panes that were passed over.';
  return [{ check: 'agent', ...warning(advice) }];
}

/** After an update that renames the record of a prompt, a transcript still looks sound, and proves nothing. */
function asLastUsed(witness: Witness, unproven: string | undefined): Witness {
  if (witness.kind === 'screen' || unproven === undefined) return witness;
  return { ...witness, kind: 'screen', reason: 'no record of its last message could be read' };
}

function checkAgent(agent: Agent, observation: Observation | undefined, unproven: string | undefined): Check {
  const { name, pane, kind, state } = agent;
  const witness = observation && asLastUsed(witnessOf(observation), unproven);
  const finding = examineAgent(agent, witness);
  // A database has no tables while its agent starts.
  const unknownForm = observation && state !== 'starting' && unknownFormOf(observation, unproven);
  return {
    check: 'agent',
    ...(unknownForm ? warning(`${finding.detail.replace(/\.$/, '')}. ${unknownForm}`) : finding),
    agent: {
      name,
      pane,
      kind,
      state,
      transcript: witness?.path ?? null,
      witness: witness?.kind ?? null,
      witnessReason: witness?.reason ?? null,
    },
  };
}

function examineAgent(agent: Agent, witness: Witness | undefined): Finding {
  const facts = `${agent.name} (${agent.pane}) · ${agent.kind} · ${stateStyle(agent).word}`;
  if (agent.ended === 'quit') return ok(facts);
  if (!witness) return warning(`${facts}. Start it again, or drop it with \`readback forget\`.`);
  if (agent.state === 'unknown' && agent.tracked)
    return warning(
      `${facts} · witness: screen (${witness.reason}). No box of its own has the keys, so nothing is typed into it. \`readback explain ${agent.pane}\` says why.`,
    );
  if (agent.state === 'unknown')
    return warning(
      `${facts}. Its screen is not recognised, so nothing is typed into it. For a bug report, save the frame: \`readback explain ${agent.pane} --save frame.json\`.`,
    );
  return ok(`${facts} · witness: ${witness.kind} (${witness.reason})`);
}
