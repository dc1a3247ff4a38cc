import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrange, type Wants } from '../../src/deck/layout.ts';

const sizes = fc.record({
  width: fc.integer({ min: 40, max: 250 }),
  height: fc.integer({ min: 12, max: 70 }),
});
const wishes = fc.record<Wants>({
  focus: fc.constantFrom(
    'agents',
    'receipts',
    'inbox',
    'detail',
    'composer',
    'prompt',
    'confirm',
    'typing',
    'conversation',
    'help',
  ),
  agentCount: fc.nat(200),
  agentsWidth: fc.nat(80),
  agentRows: fc.nat(300),
  pinnedRows: fc.nat(30),
  receiptRows: fc.nat(70),
  currentReceiptRows: fc.nat(20),
  dialogRows: fc.oneof(fc.constant(0), fc.nat(70)),
  composerRows: fc.integer({ min: 1, max: 12 }),
  confirmRows: fc.nat(90),
  noticeRows: fc.nat(9),
  alarmRows: fc.integer({ min: 0, max: 2 }),
});

function focusedRegion({ focus, agentCount, dialogRows }: Wants) {
  if (focus === 'agents' && dialogRows > 0) return 'dialog';
  if (focus === 'typing') return 'screen';
  return focus === 'agents' && agentCount === 0 ? 'welcome' : focus;
}

test('the regions cover every cell once, and the focused one is among them', () => {
  fc.assert(
    fc.property(sizes, wishes, (size, wants) => {
      const layout = arrange(size, wants);
      const cells = new Uint8Array(size.width * size.height);
      for (const [region, { x, y, width, height }] of Object.entries(layout)) {
        expect(height).toBeGreaterThanOrEqual(
          ['header', 'alarms', 'banner', 'footer', 'notice'].includes(region) ? 1 : 3,
        );
        expect(x + width).toBeLessThanOrEqual(size.width);
        expect(y + height).toBeLessThanOrEqual(size.height);
        for (let row = y; row < y + height; row++) {
          for (let column = x; column < x + width; column++) cells[row * size.width + column]++;
        }
      }
      expect(cells.every((count) => count === 1)).toBe(true);
      expect(layout).toHaveProperty(focusedRegion(wants));
    }),
    { numRuns: 2000 },
  );
});

test('a notice never decides whether a dialog is whole, and always has a row beside one', () => {
  fc.assert(
    fc.property(sizes, wishes, fc.integer({ min: 1, max: 70 }), (size, rest, dialogRows) => {
      const [quiet, noisy] = [0, 9].map((noticeRows) =>
        arrange(size, { ...rest, focus: 'agents', dialogRows, noticeRows }),
      );
      const isWhole = ({ dialog }) => dialog.height - 2 >= dialogRows;
      expect(isWhole(noisy)).toBe(isWhole(quiet));
      expect(noisy).toHaveProperty('notice');
    }),
    { numRuns: 1000 },
  );
});

test('there is no layout below 40×12', () => {
  const [wants] = fc.sample(wishes, 1);
  expect(arrange({ width: 39, height: 12 }, wants)).toBeNull();
  expect(arrange({ width: 40, height: 11 }, wants)).toBeNull();
});
