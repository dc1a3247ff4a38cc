import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { resetOf } from '../../src/agents/limit-reset.ts';

beforeAll(() => void vi.stubEnv('TZ', 'America/New_York'));
afterAll(() => void vi.unstubAllEnvs());

/** 22:10 on Saturday in New York. */
const SHOWN_AT = Date.parse('2026-12-27T03:10:20Z');

test.each([
  ["You've hit your limit · resets 3am", '2026-12-27T08:01Z'],
  ["You've hit your limit · resets 11:30pm", '2026-12-27T04:31Z'],
  ["You've hit your limit · resets 10:10pm", '2026-12-27T03:11Z'],
  ['5-hour limit reached ∙ resets 12am', '2026-12-27T05:01Z'],
  ["You've hit your limit · resets 3pm (Europe/Berlin)", '2026-12-27T14:01Z'],
  ['Your limit will reset at 9am (Asia/Kolkata).', '2026-12-27T03:31Z'],
  ['resets 4am (UTC)', '2026-12-27T04:01Z'],
  ['resets 4am (Nowhere/Land)', '2026-12-27T09:01Z'],
  ['Weekly limit reached · resets Jan 2, 10am (America/Los_Angeles)', '2027-01-02T18:01Z'],
  ['Weekly limit reached · resets Dec 29 at 1pm', '2026-12-29T18:01Z'],
  ['Weekly limit reached · resets Mon 9am', '2026-12-28T14:01Z'],
  ['resets Mar 20, 9am', '2027-03-20T13:01Z'],
  ['Upgrade to Pro, or try again at 1:05 AM.', '2026-12-27T06:06Z'],
  ['or try again at Jan 5th, 2027 9:10 AM.', '2027-01-05T14:11Z'],
  ['resets 14:00 on 29 Dec', '2026-12-29T19:01Z'],
  ['Access resets at 12:00 AM PST.', '2026-12-27T08:01Z'],
  ['Access resets at 6:00 AM GMT+1.', '2026-12-27T05:01Z'],
  ['The quota will reset at 12-28 09:25:00 UTC.', '2026-12-28T09:25Z'],
  ['Your quota resets on 2027-01-01T00:00:00Z', '2027-01-01T00:00Z'],
  ['Try again tomorrow.', '2026-12-27T05:00Z'],
  ['Try again in 2\n hours.', '2026-12-27T05:11:20Z'],
  ['try again in 1 day 2 hours 5 minutes.', '2026-12-28T05:16:20Z'],
  ['Try again in ~45 min.', '2026-12-27T03:56:20Z'],
  ['Your quota will reset after 1h2m3s.', '2026-12-27T04:12:23Z'],
  ['Usage limit reached · set to continue automatically at 11:01pm', '2026-12-27T04:02Z'],
  ['Continuing automatically at 4am · esc to cancel', '2026-12-27T09:01Z'],
  ['Please wait for your limit to reset in 3 hours.', '2026-12-27T06:11:20Z'],
  ['resets 22:10:45', '2026-12-27T03:10:45Z'],
  ['resets 10:08pm', '2026-12-27T03:09Z'],
  ['resets 10pm', '2026-12-28T03:01Z'],
])('%j ends at %s', (notice, end) => {
  expect(resetOf(notice, SHOWN_AT)).toBe(Date.parse(end));
});

test.each(['You are out of credits.', '429: quota exceeded at 10:15. Try again later.', 'resets 25:99'])(
  '%j states no time',
  (notice) => expect(resetOf(notice, SHOWN_AT)).toBeUndefined(),
);
