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
  labels: [word: string, glyph: string];
}

const STUCK = lookOf({ state: 'draft', stuck: true });
const BLOCKED = lookOf({ state: 'blocked', stuck: false });
const { inbox: INBOX } = STATUS_LOOKS;

const PROBLEMS: Problem[] = [
  { count: 'stuck', colour: STUCK.colour, labels: [' stuck', STUCK.glyph] },
  { count: 'blocked', colour: BLOCKED.colour, labels: [' blocked', BLOCKED.glyph] },
  { count: 'undelivered', colour: INBOX.colour, labels: [' undelivered', INBOX.glyph] },
];

function problemLines(counts: Counts, brevity: 0 | 1): Line[] {
  return PROBLEMS.map(({ count, colour, labels }) => {
    const text = counts[count] + labels[brevity];
    return [counts[count] > 0 ? span(text, 'bold', colour) : span(text, 'dim')];
  });
}

/** The same facts, ever more tightly. Each has the name and the three counts. */
function wordings(counts: Counts): { inWords: Line[]; inGlyphs: Line[] } {
  const agents = [span(`${counts.agents} ${counts.agents === 1 ? 'agent' : 'agents'}`)];
  const worded = (name: string, parts: Line[], gap: string): Line => [
    span(name, 'bold'),
    ...joinLines(parts, span(gap, 'dim')),
  ];
  return {
    inWords: [
      worded(' readback  ', [agents, ...problemLines(counts, 0)], ' · '),
      worded(' readback  ', problemLines(counts, 0), ' · '),
      worded('readback ', problemLines(counts, 0), ' '),
    ],
    inGlyphs: [
      worded(' readback  ', problemLines(counts, 1), '  '),
      worded('readback ', problemLines(counts, 1), ' '),
    ],
  };
}

/** The ways to split the line, best first. The courier gives way to words, unless it is off while mail waits. */
function arrangements(counts: Counts, courier: boolean): [left: Line, right: Line][] {
  const { alarms, undelivered } = counts;
  const matters = !courier && undelivered > 0;
  const bare = [span(alarms > 0 ? ` ${alarms} ${alarms === 1 ? 'alarm' : 'alarms'} ` : '', 'bold', 'red')];
  const full = [...bare, span(` courier ${courier ? 'on' : 'off'}`, matters ? 'yellow' : 'dim')];
  const { inWords, inGlyphs } = wordings(counts);
  const beside = (lefts: Line[], right: Line) => lefts.map((left): [Line, Line] => [left, right]);
  return [
    ...beside(inWords, full),
    ...beside(matters ? [] : inWords, bare),
    ...beside(inGlyphs, full),
    ...beside(inGlyphs, bare),
  ];
}

export function Header({ rect }: { rect: Rect }): ReactNode {
  const counts = useDeck(selectCounts);
  const courier = useDeck(({ overview }) => overview?.courier ?? false);
  if (!counts) return <Lines rect={rect} lines={[[span(' readback', 'bold')]]} />;
  const choices = arrangements(counts, courier);
  const fitting = choices.find((sides) => lineWidth(sides.flat()) <= rect.width);
  const [left = [], right = []] = fitting ?? choices.at(-1) ?? [];
  return <Lines rect={rect} lines={[[...fit(left, rect.width - lineWidth(right)), ...right]]} />;
}
