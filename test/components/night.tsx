import { agent, asking, frame, NOW, notice, receipt } from '../deck/fixtures.ts';
import { show } from './show.tsx';

const HOUR = 3_600_000;
const night = { createdAt: NOW - 9 * HOUR, updatedAt: NOW - 8 * HOUR, followUps: [] };
const delivered = { ...night, status: 'delivered', reason: null } as const;
const alarm = (id, to, cause) => ({ id, to, cause, detail: `${id} went wrong`, at: NOW - 8 * HOUR });
const cause = (alarms, summary, advice, rest = {}) =>
  notice(alarms[0], { alarms, summary, detail: `${summary}. ${advice}`, ...rest });

const CAUSES = [
  cause(
    [alarm('lim001', 'search', 'blocked')],
    'search was held up during "Index the catalogue", and goes on at 11:42',
    'To look: readback peek search',
    { isMending: true },
  ),
  cause(
    [alarm('log001', 'payments', 'failed'), alarm('held01', 'a1', 'held'), alarm('held02', 'a2', 'held')],
    `payments's login expired during "Add refunds"; 2 steps wait`,
    'Log in, then: readback resume log001',
  ),
  cause(
    [alarm('stl001', 'web', 'stalled')],
    'web has stalled during "Fix the cart"',
    'To look: readback peek web',
  ),
];

/** Three broken agents and two that mend themselves, at the far end of a list of idle and exited ones. */
export const BAD_NIGHT = {
  agents: [
    ...Array.from({ length: 30 }, (_, index) =>
      agent(`a${index + 1}`, { repository: `shop${index % 3}`, answerPreview: 'All 212 tests pass.' }),
    ),
    agent('payments', { repository: 'shop2', lastTurn: 'failed', lastTurnDetail: 'Please run /login' }),
    asking('release'),
    agent('search', {
      state: 'blocked',
      blockedBy: 'usage-limit',
      lastTurn: 'blocked',
      waitsFor: 'usage-limit',
      resumesAt: NOW + HOUR,
    }),
    agent('tax', {
      lastTurn: 'working',
      waitsFor: 'recovery',
      lastTurnDetail: '529 Overloaded',
      resumesAt: NOW + 120_000,
    }),
    agent('web', { state: 'busy', lastTurn: 'working', stall: 'model' }),
    ...Array.from({ length: 20 }, (_, index) => agent(`old${index}`, { state: 'exited' })),
  ],
  frames: new Map([['key-a1', frame(['All 212 tests pass.', '', '❯ '])]]),
  receipts: [
    receipt('log001', 'payments', {
      ...delivered,
      outcome: 'failed',
      outcomeDetail: 'Please run /login',
      preview: 'Add refunds',
    }),
    receipt('stl001', 'web', { ...delivered, outcome: 'working', stall: 'model', preview: 'Fix the cart' }),
    ...['1', '2'].map((n) =>
      receipt(`held0${n}`, `a${n}`, {
        ...night,
        reason: 'held',
        courier: false,
        detail: 'it is held until a retry',
      }),
    ),
    ...['3', '4', '5', '6'].map((n) =>
      receipt(`next0${n}`, `a${n}`, { ...night, reason: 'scheduled', detail: 'it goes at 12:00' }),
    ),
  ],
  alarms: CAUSES.flatMap(({ alarms }) => alarms),
};

const step = (step, to, depth, rest) => ({
  ...receipt(`id-${step}`, to, { ...night, reason: 'after', detail: 'it goes after an answer' }),
  ...{ step, depth, awaits: [], goesAt: null, problems: [], note: null, outcome: null },
  ...rest,
});

export const PLAN = {
  ...{ id: 'run1', name: 'night', state: 'running', total: 5, answered: 1, due: NOW + HOUR },
  steps: [
    step('paginate', 'a1', 0, {
      ...delivered,
      outcome: 'answered',
      outcomeAt: NOW - 8 * HOUR,
      check: 'npm test',
      answerPreview: '/orders now takes a cursor. All 212 tests pass.',
    }),
    step('index', 'search', 1, {
      ...delivered,
      outcome: 'blocked',
      waitsFor: 'usage-limit',
      goesAt: NOW + HOUR,
    }),
    step('e2e', 'a2', 2, { awaits: ['index', 'refunds'] }),
    step('refunds', 'payments', 0, {
      ...delivered,
      outcome: 'failed',
      outcomeAt: NOW - 8 * HOUR,
      problems: ['failed'],
      note: 'Please run /login',
    }),
    step('rates', 'tax', 0, {
      ...delivered,
      outcome: 'working',
      followUps: ['f1', 'f2'],
      evidence: { at: NOW - 720_000, lines: [] },
    }),
  ],
};

export function afterBadNight(width: number, height: number) {
  const deck = show({}, { width, height });
  deck.api.notices.mockReturnValue(CAUSES);
  deck.api.plans.mockReturnValue([PLAN]);
  deck.api.planTree.mockReturnValue(PLAN);
  deck.observe(BAD_NIGHT);
  return deck;
}
