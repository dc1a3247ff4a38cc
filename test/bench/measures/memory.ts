import { setTimeout as pause } from 'node:timers/promises';
import { openDeck } from '../deck-driver.ts';
import { paintedFleet, stream } from '../painted.ts';
import { type Row, rounded, type Settings } from '../row.ts';
import { median } from '../timing.ts';
import { megabytesOf } from '../usage.ts';
import { MANY, STREAMING } from './deck.ts';

const PERIODS = 6;

export async function* memory({ minutes }: Settings): AsyncGenerator<Row> {
  const { fleet, panes } = await paintedFleet(MANY);
  const { pid, move } = await openDeck(fleet);
  stream(panes.slice(0, STREAMING));

  const medians: number[] = [];
  let peak = 0;
  for (let period = 1; period <= PERIODS; period++) {
    const samples: number[] = [];
    for (const end = performance.now() + (minutes * 60_000) / PERIODS; performance.now() < end; ) {
      await Promise.all([move(STREAMING), pause(1000)]);
      samples.push(megabytesOf(pid));
    }
    medians.push(median(samples));
    peak = Math.max(peak, ...samples);
    const what = `deck's memory, to minute ${rounded((minutes * period) / PERIODS)}`;
    yield { what, figure: medians.at(-1), unit: ' MB' };
  }
  yield { what: "deck's memory, at its peak", figure: peak, atMost: 200, unit: ' MB' };
  // The first sixth is left out: the heap is still finding its size.
  const growth = medians.at(-1) / medians[1];
  yield { what: "deck's memory, last sixth against the second", figure: growth, atMost: 1.1, unit: '×' };
}
