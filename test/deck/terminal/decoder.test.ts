import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Decoder } from '../../../src/deck/terminal/decoder.ts';

const key = (name, bytes = expect.any(String)) => ({ type: 'key', name, bytes });

test.each([
  ['\r', 'enter'],
  ['\n', 'ctrl-j'],
  ['\x1b\r', 'alt-enter'],
  ['\x1b[13;2u', 'shift-enter'],
  ['\x1b[27;2;13~', 'shift-enter'],
  ['\x1b[99;5u', 'ctrl-c'],
  ['\x1b[99;69u', 'ctrl-c'],
  ['\x1b[27u', 'esc'],
  ['\x1b[A', 'up'],
  ['\x1bOB', 'down'],
  ['\x1b[1;5D', 'ctrl-left'],
  ['\x1b[3~', 'delete'],
  ['\x7f', 'backspace'],
  ['\x1b\x7f', 'alt-backspace'],
  ['\x1f', 'ctrl-_'],
  ['\x1b[15~', 'unnamed'],
  ['\x1b[99999999u', 'unnamed'],
])('%j is %s', (bytes, name) => {
  expect(new Decoder().feed(bytes)).toEqual([key(name, bytes)]);
});

test('one chunk can hold several keys, and sequences of no use are dropped whole', () => {
  expect(new Decoder().feed('hé\x1b[?1;2c\x1b[B\x1b[<65;3;7M\x1b[<0;3;7m\r')).toEqual([
    { type: 'text', text: 'hé' },
    key('down'),
    { type: 'mouse', action: 'wheel-down', at: { x: 2, y: 6 } },
    key('enter'),
  ]);
});

test('a paste is one input wherever the chunks end', () => {
  const text = 'one\rtwo\x1b[A\r';
  const bytes = `\x1b[200~${text}\x1b[201~\r`;
  fc.assert(
    fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
      const decoder = new Decoder();
      const edges = [0, ...cuts.sort((a, b) => a - b), bytes.length];
      const inputs = edges.slice(1).flatMap((end, index) => decoder.feed(bytes.slice(edges[index], end)));
      expect(inputs).toEqual([{ type: 'paste', text }, key('enter')]);
    }),
  );
});

test('an escape byte is the Esc key only after a pause', () => {
  const decoder = new Decoder();
  expect(decoder.feed('\x1b')).toEqual([]);
  expect(decoder.flush()).toEqual([key('esc')]);
});

test('pauses do not turn a paste into keys', () => {
  const decoder = new Decoder();
  const inputs = ['\x1b', '[200~q\r', '\x1b', '[201~'].flatMap((chunk) => [
    ...decoder.feed(chunk),
    ...decoder.flush(),
  ]);
  expect(inputs).toEqual([key('esc'), { type: 'paste', text: 'q\r' }]);
});

test('Ctrl-C ends a paste that was never closed, and keeps its text', () => {
  const decoder = new Decoder();
  decoder.feed('\x1b[200~left open');
  expect(decoder.feed('\x03')).toEqual([{ type: 'paste', text: 'left open' }]);
});

test('a paste without brackets lasts until a pause, wherever its reads end', () => {
  const decoder = new Decoder();
  const reads = ['one\rtwo', '\r'];
  expect(reads.flatMap((read) => decoder.feed(read))).toEqual(reads.map((text) => ({ type: 'paste', text })));
  decoder.flush();
  expect(decoder.feed('\r')).toEqual([key('enter')]);
});
