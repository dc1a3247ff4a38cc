import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { hasNewAlarm } from '../../../src/deck/status/alarms.ts';
import type { Alarm } from '../../../src/ledger/alarms.ts';
import { NOW, receipt } from '../../deck/fixtures.ts';
import { FLEET, show } from '../show.tsx';

const alarm = (id: string, cause: Alarm['cause'] = 'overdue'): Alarm => ({
  id,
  cause,
  to: 'mgr-web',
  detail: `${id} has not reached mgr-web after 15m: mgr-web is scrolled up`,
  at: NOW,
});
const alarms = (count: number) => Array.from({ length: count }, (_, index) => alarm(`m${index + 1}`));

test.each([
  [40, 12],
  [60, 20],
  [250, 70],
])('at %i×%i, alarms and the courier show in every view', (width, height) => {
  const deck = show({ ...FLEET, alarms: alarms(12), courier: false }, { width, height });
  for (const keys of ['', '?', '?\t', '\r', '\x1b\x1b', 'i', '\x1bt', '\x1d\r']) {
    deck.keys(...keys);
    deck.set({ notice: 'A long notice. '.repeat(20) });
    const rows = deck.screen().split('\n');
    expect(rows[0]).toMatch(/2.*12 alarms +courier off$/);
    expect(rows[1]).toContain('! 10:42 m1 has not reached');
    expect([rows.length, Math.max(...rows.map((row) => stringWidth(row)))]).toEqual([height, width]);
  }
});

test('A acknowledges the alarms in view, and no others', () => {
  const deck = show({ ...FLEET, alarms: alarms(7) });
  expect(deck.screen()).toMatch(/m5 has.*\n +and 2 more\n.*A acknowledge/s);
  deck.keys('A');
  expect(deck.api.acknowledge.mock.calls).toEqual([['m1'], ['m2'], ['m3'], ['m4'], ['m5']]);
});

test('an alarm is new once', () => {
  const deck = show(FLEET);
  const rings = [[alarm('a')], [alarm('a')], [alarm('a'), alarm('a', 'deadline')], []].map((alarms) => {
    const before = deck.state();
    deck.observe({ ...FLEET, alarms });
    return hasNewAlarm(deck.state(), before);
  });
  expect(rings).toEqual([true, false, true, false]);
});

test('a receipt that fell back says whether the courier will deliver it', () => {
  const receipts = [receipt('a', 'mgr-web'), receipt('b', 'mgr-ops', { courier: false })];
  expect(show({ ...FLEET, receipts }).screen()).toMatch(
    /the courier will deliver it.*no courier will deliver it/s,
  );
});

test.each([
  [{ receipts: [] }, /^readback 1 blocked 1 stuck 0 undelivered$/],
  [{ courier: false }, /^ readback +1! +1✎ +2✉ +courier off$/],
  [{ courier: false, alarms: alarms(100) }, /^ readback +1! +1✎ +2✉ +100 alarms$/],
])('the narrowest first line keeps the name and the three counts (%#)', (overview, line) => {
  const deck = show({ ...FLEET, ...overview }, { width: 40, height: 12 });
  expect(deck.screen().split('\n')[0].trimEnd()).toMatch(line);
});

test('a tmux that hangs is said in red above the agents, for as long as it lasts', () => {
  const trouble = { code: 'tmux-timeout', detail: 'tmux did not answer. '.repeat(5) };
  const deck = show({ ...FLEET, trouble, alarms: alarms(3) }, { width: 40, height: 12 });
  deck.keys('j');
  expect(deck.screen().split('\n')).toHaveLength(12);
  expect(deck.ansi().split('\n')[1]).toMatch(/\x1b\[31m.*tmux did not answer.*…/);
  deck.observe(FLEET);
  expect(deck.screen()).not.toContain('tmux');
  deck.observe({
    agents: [{ ...FLEET.agents[0], host: 'build1' }],
    trouble: { ...trouble, code: 'no-tmux' },
  });
  expect(deck.screen()).not.toContain('tmux');
});
