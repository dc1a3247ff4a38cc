import { expect, test } from 'vitest';
import { REAL_AGENTS } from '../real/agents.ts';
import { verdictOn } from '../real/latest-report.ts';
import { profileOf } from './profiles.ts';

const file = (status: string, ...statuses: string[]) => ({
  name: 'cases.test.ts',
  status,
  message: 'No such module',
  assertionResults: statuses.map((status) => ({
    status,
    fullName: 'pi takes a line',
    failureMessages: ['No echo\nat'],
  })),
});

test.each([
  [[file('passed', 'passed', 'skipped')], false, 'all 1 cases pass'],
  [[file('failed', 'passed', 'failed')], true, '1 failed, 1 passed\n  ✗ pi takes a line\n      No echo'],
  [
    [file('passed', 'passed'), file('failed')],
    true,
    '1 failed, 1 passed\n  ✗ cases.test.ts\n      No such module',
  ],
  [[file('passed', 'skipped')], true, 'no case ran'],
])(
  'a run on the newest version passes only if cases ran and none failed (%#)',
  (testResults, isBad, words) => {
    expect(verdictOn({ testResults } as never)).toEqual({ isBad, words });
  },
);

test('each profile names the versions that the rig pins', () => {
  for (const { kind } of REAL_AGENTS) {
    const pinned = REAL_AGENTS.filter((agent) => agent.kind === kind).map(({ version }) => version);
    expect(profileOf(kind).tested, kind).toEqual(pinned);
  }
});
