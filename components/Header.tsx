import type { ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { type Counts, selectCounts } from '../src/deck/select/counts.ts';
import { fit, joinLines, type Line, lineWidth, span, type Tone } from '../src/deck/text/line.ts';
import { STATUS_LOOKS } from '../src/delivery/status.ts';
import { lookOf } from '../src/fleet/looks.ts';
import { Lines } from './Lines.tsx';
import { useDeck } from './store.ts';

interface Problem {
  count: keyof Counts;
  colour: Tone;
  /** From the fullest to the briefest. */
  labels: [string, string, string];
}

const STUCK = lookOf({ state: 'draft', stuck: true });
const BLOCKED = lookOf({ state: 'blocked', stuck: false });
const { inbox: INBOX } = STATUS_LOOKS;

const PROBLEMS: Problem[] = [
  { count: 'stuck', colour: STUCK.colour, labels: [' stuck', ' stuck', STUCK.glyph] },
  { count: 'blocked', colour: BLOCKED.colour, labels: [' blocked', ' blocked', BLOCKED.glyph] },
  {
    count: 'undelivered',
    colour: INBOX.colour,
    labels: [' undelivered', ' undeliv.', INBOX.glyph],
  },
];

function problemLines(counts: Counts, brevity: 0 | 1 | 2): Line[] {
  return PROBLEMS.map(({ count, colour, labels }) => {
    const text = counts[count] + labels[brevity];
    return [counts[count] > 0 ? span(text, 'bold', colour) : span(text, 'dim')];
  });
}

/** The same facts, ever more tightly. The last fits any terminal that the deck does. */
function wordings(counts: Counts): Line[] {
  const agents = [span(`${counts.agents} ${counts.agents === 1 ? 'agent' : 'agents'}`)];
  const worded = (name: string, parts: Line[], gap: string): Line => [
    span(name, 'bold'),
    ...joinLines(parts, span(gap, 'dim')),
  ];
  return [
    worded(' readback  ', [agents, ...problemLines(counts, 0)], ' · '),
    worded(' readback  ', problemLines(counts, 0), ' · '),
    worded('readback ', problemLines(counts, 0), ' '),
    worded(' ', problemLines(counts, 0), ' '),
    worded('', problemLines(counts, 1), ' '),
    worded(' readback  ', problemLines(counts, 2), '  '),
    worded('', problemLines(counts, 2), ' '),
  ];
}

/** Never shortened. A courier that is off matters only while mail waits. */
function nightShift({ alarms, undelivered }: Counts, courier: boolean): Line {
  const count = alarms > 0 ? ` ${alarms} ${alarms === 1 ? 'alarm' : 'alarms'} ` : '';
  const tone = !courier && undelivered > 0 ? 'yellow' : 'dim';
  return [span(count, 'bold', 'red'), span(` courier ${courier ? 'on' : 'off'}`, tone)];
}

export function Header({ rect }: { rect: Rect }): ReactNode {
  const counts = useDeck(selectCounts);
  const courier = useDeck(({ overview }) => overview?.courier ?? false);
  if (!counts) return <Lines rect={rect} lines={[[span(' readback', 'bold')]]} />;
  const right = nightShift(counts, courier);
  const room = rect.width - lineWidth(right);
  const left = wordings(counts).find((wording) => lineWidth(wording) <= room) ?? [];
  return <Lines rect={rect} lines={[[...fit(left, room), ...right]]} />;
}
