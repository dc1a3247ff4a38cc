import { classifyAs } from '../agents/classify.ts';
import type { Dialog, Reading, Screen } from '../agents/reading.ts';
import type { Frame } from '../system/ansi/frame.ts';
import { hasSameFields } from '../system/collections.ts';
import { exists, lazyProcessTable, processTable } from '../system/processes/processes.ts';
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
  const observations = new Map<string, Observation>();
  // Read after the screens: an agent that is still there now was there when its box was captured.
  const table = lazyProcessTable();
  for (const [id, capture] of captures) {
    const last = previous(id);
    // tmux cannot see an agent exit or stop under a wrapper.
    const isSame = screenOnly.has(id) && last && !last.isWrapped && seemsToRunStill(last, capture.pane);
    const agentProcess = isSame ? last : agentIn(capture.pane, table(), profiles);
    if (agentProcess) observations.set(id, observe(agentProcess, capture, moment, last));
  }
  return observations;
}

/** All that can be told of an agent's processes without listing them. */
export function seemsToRunStill({ pane: old, editor, pid }: Observation, pane: Pane): boolean {
  return (
    old.server === pane.server &&
    old.pid === pane.pid &&
    old.dead === pane.dead &&
    old.tracking === pane.tracking &&
    old.facts.pane_current_command === pane.facts.pane_current_command &&
    editor === undefined &&
    exists(pid)
  );
}

/** Classifies the capture, unless it shows just what the previous look did. */
export function observe(
  agentProcess: AgentProcess,
  { pane, ansi }: Capture,
  moment: Moment,
  previous?: Observation,
): Observation {
  const { key, profile, pid, pids, argv, editor, isWrapped, tracked } = agentProcess;
  const frame: Frame = { ansi, pane: pane.facts, argv, ...(tracked && { tracked }) };
  const isSame = previous?.key === key && previous.editor === editor && isSameFrame(previous.frame, frame);
  const same = isSame && !isBusyByStatus(previous.reading) ? previous : undefined;
  const reading = same?.reading ?? classifyAs(profile, frame);
  return {
    key,
    profile,
    pid,
    pids,
    argv,
    editor,
    isWrapped,
    tracked,
    pane: isWrapped ? { ...pane, wrappedPid: pid } : pane,
    ...moment,
    capturedTick: moment.tick,
    frame: same?.frame ?? frame,
    reading: withStatus(editor && !same ? whileEditing(reading) : reading, agentProcess),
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
