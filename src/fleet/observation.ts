import { classifyAs } from '../agents/classify.ts';
import type { Dialog, Reading, Screen } from '../agents/reading.ts';
import type { Frame } from '../system/ansi/frame.ts';
import { hasSameFields } from '../system/collections.ts';
import { once } from '../system/memo.ts';
import { exists, processTable } from '../system/processes/processes.ts';
import { foregroundOf } from '../system/processes/table.ts';
import type { Moment, Tick } from '../system/time.ts';
import { type Capture, capturePanes, type Pane } from '../system/tmux/panes.ts';
import type { Tmux } from '../system/tmux/tmux.ts';
import { type AgentProcess, agentIn, argvOf, whileEditing } from './agent-process.ts';
import type { Profiles } from './profiles.ts';
import { isBusyByStatus, withStatus } from './transcripts/locate.ts';

/** One look at a live agent. Its moment is when the look began: the screen is no older than that. */
export interface Observation extends AgentProcess, Moment {
  frame: Frame;
  /** Earlier than `tick` where a sweep saw no new output, and kept the last capture. */
  capturedTick: Tick;
  reading: Reading;
  /** The reading's dialog, with its id. */
  dialog?: Dialog;
}

/** The agents in these captures, by pane id. Those in `screenOnly` keep their processes, unless there is a sign of change. */
export function observeAll(
  captures: Map<string, Capture>,
  profiles: Profiles,
  moment: Moment,
  previous: (id: string) => Observation | undefined,
  screenOnly: ReadonlySet<string>,
): Map<string, Observation> {
  const observe = observerAt(moment, profiles);
  const observations = new Map<string, Observation>();
  for (const [id, capture] of captures) {
    const last = previous(id);
    // tmux cannot see an agent exit or stop under a wrapper.
    const observation = observe(capture, last, screenOnly.has(id) && !last?.isWrapped);
    if (observation) observations.set(id, observation);
  }
  return observations;
}

/** Finds the agent in each capture of one moment, and reads its screen. `isScreenOnly` spares a `ps` where it can. */
export function observerAt(
  moment: Moment,
  profiles: Profiles,
): (capture: Capture, last: Observation | undefined, isScreenOnly: boolean) => Observation | undefined {
  // Read after the screens: an agent that is still there now was there when its box was captured.
  const table = once(processTable);
  return (capture, last, isScreenOnly) => {
    const isSame = isScreenOnly && last && seemsToRunStill(last, capture.pane);
    const agent = isSame ? last : agentIn(capture.pane, table(), profiles);
    return agent && readScreen(agent, capture, moment, last);
  };
}

/** All that can be told of an agent's processes without listing them. */
function seemsToRunStill({ pane: old, editor, pid }: Observation, pane: Pane): boolean {
  const isSameCommand = old.facts.pane_current_command === pane.facts.pane_current_command;
  return hasSameProcess(old, pane) && isSameCommand && editor === undefined && exists(pid);
}

/** The pane was not respawned, tracked or untracked, and has not died. */
export function hasSameProcess(a: Pane, b: Pane): boolean {
  return a.server === b.server && a.pid === b.pid && a.dead === b.dead && a.tracking === b.tracking;
}

/** Classifies the capture, unless it shows just what the last look did. */
function readScreen(
  agent: AgentProcess,
  { pane, ansi }: Capture,
  moment: Moment,
  last: Observation | undefined,
): Observation {
  const { key, profile, pid, argv, editor, isWrapped, tracked } = agent;
  const frame: Frame = { ansi, pane: pane.facts, argv, ...(tracked && { tracked }) };
  const isSame = last?.key === key && last.editor === editor && isSameFrame(last.frame, frame);
  const same = isSame && !isBusyByStatus(last.reading) ? last : undefined;
  const reading = same?.reading ?? classifyAs(profile, frame);
  return {
    ...agent,
    ...moment,
    pane: isWrapped ? { ...pane, wrappedPid: pid } : pane,
    capturedTick: moment.tick,
    frame: same?.frame ?? frame,
    reading: withStatus(editor && !same ? whileEditing(reading) : reading, agent),
  };
}

export function screenOf({ tick, frame: { pane }, reading, profile }: Observation): Screen {
  return { tick, size: `${pane.width}x${pane.height}`, reading, input: profile.input };
}

function isSameFrame(a: Frame, b: Frame): boolean {
  return (
    a.ansi === b.ansi && hasSameFields(a.pane, b.pane) && a.tracked?.innerWindow === b.tracked?.innerWindow
  );
}

/** The frame of any pane, with an agent in it or not. Undefined once the pane has closed. */
export async function captureFrame(tmux: Tmux, id: string): Promise<Frame | undefined> {
  const capture = (await capturePanes(tmux, [id])).get(id);
  if (!capture) return undefined;
  const { ansi, pane } = capture;
  const table = processTable();
  return { ansi, pane: pane.facts, argv: argvOf(table, foregroundOf(table, pane.pid)) };
}
