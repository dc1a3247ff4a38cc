import { expect, test } from 'vitest';
import { Glimpses } from '../../../src/delivery/evidence/glimpses.ts';

test('an echo that shows in one look and not in the next never counts', () => {
  const glimpses = new Glimpses();
  const echo = { kind: 'echo' };
  const looks = [
    [0, echo],
    [0, echo],
    [200, undefined],
    [400, echo],
    [600, echo],
  ];
  expect(looks.map(([at, seen]) => glimpses.steady('m', seen, at))).toEqual([
    undefined,
    undefined,
    undefined,
    undefined,
    echo,
  ]);
});
