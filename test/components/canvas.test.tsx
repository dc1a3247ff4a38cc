import { render } from 'ink-testing-library';
import { expect, onTestFinished, test } from 'vitest';
import { Deck } from '../../components/Deck.tsx';
import { Canvas } from '../../src/deck/terminal/canvas.ts';
import { parseRows } from '../../src/screen/rows.ts';
import { FLEET, show } from './show.tsx';

/** Each character with its style, however the escape sequences put it. */
const cellsOf = (ansi: string) =>
  parseRows(`${ansi}\n`).map(({ spans }) =>
    spans.flatMap(({ text, style }) => Array.from(text, (character) => [character, style])),
  );

function onCanvas({ store }: ReturnType<typeof show>) {
  const frames: string[] = [];
  const ink = render(<Deck store={store} canvas={new Canvas((frame) => frames.push(frame))} />);
  onTestFinished(() => ink.unmount());
  return frames;
}

const settled = () => new Promise(setImmediate);

test.each([
  [30, 8],
  [41, 30],
  [120, 36],
])('at %i×%i the canvas holds what Ink draws, in every view', async (width, height) => {
  const deck = show(FLEET, { width, height });
  const frames = onCanvas(deck);
  for (const keys of ['', 'j', '?', '?\t', '\r', '\x1b', '\x1b', 'i', '\x1b', '/ma', '\r', '\r長い 👩‍👩‍👧']) {
    deck.keys(...keys);
    await settled();
    expect(cellsOf(frames.at(-1))).toEqual(cellsOf(deck.ansi()));
  }
});

test('a key that changes several panels makes one frame', async () => {
  const deck = show(FLEET);
  const frames = onCanvas(deck);
  await settled();
  frames.length = 0;
  deck.keys('j');
  await settled();
  expect(frames).toHaveLength(1);
});
