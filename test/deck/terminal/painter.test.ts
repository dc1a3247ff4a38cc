import { expect, test } from 'vitest';
import { repaint, withoutColour } from '../../../src/deck/terminal/painter.ts';

const before = { rows: ['one', 'two', 'three'], cursor: null };

test('only the rows that differ are written', () => {
  const update = repaint(before, { rows: ['one', 'TWO', 'three'], cursor: null });
  expect(update).toMatch(/\x1b\[2;1H.*TWO/);
  expect(update).not.toMatch(/one|three|\x1b\[\d?J/);
});

test('the same picture writes nothing, and a moved cursor no row', () => {
  expect(repaint(before, { ...before })).toBe('');
  const update = repaint(before, { ...before, cursor: { x: 4, y: 0 } });
  expect(update).toContain('\x1b[1;5H\x1b[?25h');
  expect(update).not.toContain('one');
});

test('without colour, bold and inverse stay', () => {
  const frame = '\x1b[1m\x1b[32ma\x1b[39m\x1b[7m\x1b[48;2;1;2;3mb\x1b[4m\x1b[104m';
  expect(withoutColour(frame)).toBe('\x1b[1ma\x1b[7mb\x1b[4m');
  expect(withoutColour('\x1b[0;1;38;5;7;48;2;1;2;3ma\x1b[0;7;92mb')).toBe('\x1b[0;1ma\x1b[0;7mb');
});
