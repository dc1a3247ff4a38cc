import type { ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { type Counts, selectCounts } from '../src/deck/select/counts.ts';
import { joinLines, type Line, lineWidth, span, type Tone } from '../src/deck/text/line.ts';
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
    worded('readback ', problemLines(counts, 1), ' '),
    worded(' readback  ', problemLines(counts, 2), '  '),
  ];
}

export function Header({ rect }: { rect: Rect }): ReactNode {
  const counts = useDeck(selectCounts);
  const line = counts && wordings(counts).find((wording) => lineWidth(wording) <= rect.width);
  return <Lines rect={rect} lines={[line ?? [span(' readback', 'bold')]]} />;
}
