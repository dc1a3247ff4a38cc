import fc from 'fast-check';
import { expect, test } from 'vitest';
import { objectionToAnswer, objectionToTyping, withStroke } from '../../../src/deck/dialog/guard.ts';

type Press = { at: number; key: string | null };
/** From this time on, this dialog is on show, or none. */
type Showing = { at: number; dialog: string | null };

/** The presses that get past the guard, asked as the deck asks: at the press, and 250 ms later. */
function passing(presses: Press[], showings: Showing[], objection = objectionToAnswer): Press[] {
  const all = presses.map((press) => ({ ...press, isText: true }));
  const passesAt = (stroke, time) => {
    const showing = showings.findLast(({ at }) => at <= time);
    const strokes = all.filter(({ at }) => at <= time).reduce(withStroke, []);
    return objection(stroke, strokes, showing?.dialog ? showing.at : null) === null;
  };
  return all.filter((stroke) => passesAt(stroke, stroke.at) && passesAt(stroke, stroke.at + 250));
}

const spaced = <Item>(item: fc.Arbitrary<Item>, longestGap: number) =>
  fc.array(fc.tuple(fc.integer({ min: 1, max: longestGap }), item), { maxLength: 12 }).map((pairs) => {
    let at = 0;
    return pairs.map(([gap, rest]) => {
      at += gap;
      return { at, ...rest };
    });
  });
const anyPresses = spaced(fc.record({ key: fc.constantFrom('y', 'd', '1', 'n', 'e', null) }), 1500);
const anyShowings = spaced(fc.record({ dialog: fc.constantFrom('a', 'b', null) }), 2500);
const LONG_ON_SHOW = [{ at: -9000, dialog: 'a' }];

test('a key passes exactly when it is alone, and one dialog is on show, from 500 ms before to 250 ms after', () => {
  let passed = 0;
  fc.assert(
    fc.property(anyPresses, anyShowings, (presses, showings) => {
      const expected = presses.filter((press) => {
        const isNear = (other, before = 500) => other.at > press.at - before && other.at <= press.at + 250;
        const others = presses.filter((other) => other !== press);
        return (
          press.key !== null &&
          showings.findLast(({ at }) => at <= press.at - 500)?.dialog &&
          !showings.some((showing) => isNear(showing)) &&
          !others.some((other) => isNear(other, other.key === press.key ? 750 : 500))
        );
      });
      passed += expected.length;
      expect(passing(presses, showings)).toMatchObject(expected);
    }),
    { numRuns: 500 },
  );
  expect(passed).toBeGreaterThan(100);
});

test('no repeat of a held key passes, whenever dialogs come and wherever it is let go', () => {
  const [delay, interval] = [fc.integer({ min: 150, max: 660 }), fc.integer({ min: 15, max: 500 })];
  fc.assert(
    fc.property(
      fc.nat(5000),
      delay,
      interval,
      fc.nat(30),
      anyShowings,
      (start, delay, interval, count, showings) => {
        const repeats = Array.from({ length: count }, (_, index) => start + delay + index * interval);
        const presses = [start, ...repeats].map((at) => ({ at, key: 'y' }));
        expect(passing(presses, showings).filter(({ at }) => at !== start)).toEqual([]);
      },
    ),
    { numRuns: 500 },
  );
});

test('no letter of a typed word answers a dialog, or starts typing at one', () => {
  const words = fc.constantFrom('yes', 'deploy', 'ready', '1st', 'try', 'want', 'v2', 'add');
  const gaps = fc.array(fc.integer({ min: 1, max: 250 }), { minLength: 6, maxLength: 6 });
  fc.assert(
    fc.property(words, gaps, (word, gaps) => {
      const presses = [...word].map((key, index) => ({
        key,
        at: gaps.slice(0, index).reduce((a, b) => a + b, 0),
      }));
      expect(passing(presses, LONG_ON_SHOW)).toEqual([]);
      expect(passing(presses, [], objectionToTyping).filter(({ key }) => key === 't')).toEqual([]);
    }),
  );
});

test('t may follow at once the key that selected the agent', () => {
  const presses = [
    { at: 0, key: 'n' },
    { at: 80, key: 't' },
  ];
  expect(passing(presses, [], objectionToTyping)).toMatchObject([{ key: 't' }]);
});
