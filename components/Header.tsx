import type { ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { type Counts, selectCounts } from '../src/deck/select/counts.ts';
import { joinLines, type Line, lineWidth, span, type Tone } from '../src/deck/text/line.ts';
import { STATUS_LOOKS } from '../src/delivery/status.ts';
import { lookOf } from '../src/fleet/looks.ts';
import { Lines } from './Lines.tsx';
import { useDeck } from './store.ts';

const NAME: Line = [span(' readback  ', 'bold')];

const PROBLEMS: { count: keyof Counts; word: string; glyph: string; colour: Tone }[] = [
  { count: 'stuck', ...lookOf({ state: 'draft', stuck: true }) },
  { count: 'blocked', ...lookOf({ state: 'blocked', stuck: false }) },
  { count: 'undelivered', word: 'undelivered', ...STATUS_LOOKS.inbox },
];

function summary(counts: Counts, form: 'word' | 'glyph'): Line {
  const agents = [span(`${counts.agents} ${counts.agents === 1 ? 'agent' : 'agents'}`)];
  const problems = PROBLEMS.filter(({ count }) => counts[count] > 0).map((problem) => [
    span(`${counts[problem.count]} ${problem[form]}`, problem.colour),
  ]);
  return [...NAME, ...joinLines([agents, ...problems], span(form === 'word' ? ' · ' : '  ', 'dim'))];
}

export function Header({ rect }: { rect: Rect }): ReactNode {
  const counts = useDeck(selectCounts);
  if (!counts) return <Lines rect={rect} lines={[NAME]} />;
  const full = summary(counts, 'word');
  return <Lines rect={rect} lines={[lineWidth(full) <= rect.width ? full : summary(counts, 'glyph')]} />;
}
