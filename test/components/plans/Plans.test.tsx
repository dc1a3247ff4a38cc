import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { afterBadNight, BAD_NIGHT, PLAN } from '../night.tsx';

const [ESC, UP] = ['\x1b', '\x1b[A'];

test.each([
  [45, 30, 'night 1/5'],
  [80, 24, 'night 1/5'],
  [160, 44, 'night 1 of 5, due 11:42'],
])(
  'at %i×%i, the header has the progress, and each step its state and what it waits for',
  (width, height, progress) => {
    const deck = afterBadNight(width, height);
    expect(deck.screen().split('\n')[0]).toContain(progress);
    deck.keys('p');
    const screen = deck.screen();
    expect(screen).toMatch(
      /✓ paginate .*◷ └ index .*usage limit.* 11:42.*goes on by itself; 1 step waits.*└ e2e .*after index, refunds.*▸ ! refunds .*failed.*◐ rates .*12m.*r resume/s,
    );
    expect(Math.max(...screen.split('\n').map((row) => stringWidth(row)))).toBe(width);
  },
);

test('keys act on the selected step, and each view leads back to the plan', () => {
  const deck = afterBadNight(80, 24);
  deck.keys('p', 'r', '\r', '\r', ESC, 'v');
  expect(deck.screen()).toContain('Conversation with payments');
  deck.keys(ESC, UP, 'c', 'n', 'c', 'y', 'C', 'y');
  expect(
    [deck.api.resume, deck.api.inspect, deck.api.cancel, deck.api.cancelPlan].map(({ mock }) =>
      mock.calls.map(([id]) => id),
    ),
  ).toEqual([['id-refunds'], ['id-refunds'], ['id-e2e'], ['run1']]);
  expect(deck.state().focus).toBe('plans');
});

test('it follows the ledger, scrolls a long plan, and names each of several', () => {
  const deck = afterBadNight(80, 24);
  deck.keys('p');
  const steps = Array.from({ length: 300 }, (_, index) => ({
    ...PLAN.steps[2],
    id: `s${index}`,
    step: `s${index}`,
    depth: index,
  }));
  const long = { ...PLAN, id: 'run2', name: 'weekly', steps };
  deck.api.plans.mockReturnValue([long, PLAN]);
  deck.api.planTree.mockImplementation((id) => (id === 'run2' ? long : PLAN));
  deck.observe({ ...BAD_NIGHT, receipts: [] });
  expect(deck.screen()).toMatch(/Plans.*night 1 of 5.*▸ ! refunds.*weekly 1 of 5/s);
  deck.keys('\x1b[F');
  expect(deck.screen()).toMatch(/▸ ✉ +└ s299.*305 of 305/s);
});

test('it opens at the failure, and not at a step that is held behind it', () => {
  const deck = afterBadNight(80, 24);
  const held = { reason: 'held', problems: ['held'] };
  const steps = PLAN.steps.map((step) => (step.step === 'e2e' ? { ...step, ...held } : step));
  deck.api.planTree.mockReturnValue({ ...PLAN, steps });
  deck.keys('p');
  expect(deck.screen()).toMatch(/e2e +a2 +held.*▸ ! refunds/s);
});

test('at 45 columns its keys show, a question leaves it in view, and the help returns to it', () => {
  const deck = afterBadNight(45, 30);
  deck.keys('p', 'k');
  expect(deck.screen()).toMatch(/r release +e edit\s+t times +c cancel/);
  deck.keys('c');
  expect(deck.screen()).toMatch(/└ e2e.*Cancel the step e2e\?/s);
  deck.keys('n', '?');
  expect(deck.screen()).toMatch(/Keys.*\n│ Plans /);
  deck.keys('\x1b');
  expect(deck.screen()).toMatch(/▸ ✉ +└ e2e/);
});
