import { classifyAs } from '../agents/classify.ts';
import type { Reading } from '../agents/reading.ts';
import { processTable } from '../processes/processes.ts';
import { hasSameFields } from '../same.ts';
import type { Frame } from '../screen/frame.ts';
import type { Capture } from '../tmux/panes.ts';
import { type Occupant, occupantOf } from './occupant.ts';

/** One look at a live agent. */
export interface Sighting extends Occupant {
  /** When the look began: the screen is no older than this. */
  at: number;
  frame: Frame;
  reading: Reading;
}

/** The agents in these captures, by pane id. */
export function sightAll(
  captures: Map<string, Capture>,
  at: number,
  previous: (id: string) => Sighting | undefined,
): Map<string, Sighting> {
  const sightings = new Map<string, Sighting>();
  if (captures.size === 0) return sightings;
  // Read after the screens: an agent that is still there now was there when its box was captured.
  const table = processTable();
  for (const [id, capture] of captures) {
    const occupant = occupantOf(capture.pane, table);
    if (occupant) sightings.set(id, sight(occupant, capture, at, previous(id)));
  }
  return sightings;
}

/** Classifies the capture, unless it shows just what the previous look did. */
export function sight(
  occupant: Occupant,
  { pane, ansi }: Capture,
  at: number,
  previous?: Sighting,
): Sighting {
  const frame: Frame = { ansi, pane: pane.facts, argv: occupant.argv };
  const { key, profile, pid, pids, argv } = occupant;
  const same = previous?.key === key && isSameFrame(previous.frame, frame) ? previous : undefined;
  return {
    key,
    profile,
    pid,
    pids,
    argv,
    pane,
    at,
    frame: same?.frame ?? frame,
    reading: same?.reading ?? classifyAs(profile, frame),
  };
}

export function sizeOf({ pane }: Frame): string {
  return `${pane.width}x${pane.height}`;
}

function isSameFrame(a: Frame, b: Frame): boolean {
  return a.ansi === b.ansi && hasSameFields(a.pane, b.pane);
}
