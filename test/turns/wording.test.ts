import { expect, test } from 'vitest';
import { formatClock } from '../../src/system/time.ts';
import { outcomeInWords, outcomeLabel } from '../../src/turns/wording.ts';

const at = Date.now();
const clock = formatClock(at);

test.each([
  [{ outcome: 'working' }, 'working', 'api is working on it'],
  [
    { outcome: 'blocked', waitsFor: 'dialog', outcomeDetail: 'Proceed?' },
    'blocked',
    'api is waiting at a dialog: Proceed?',
  ],
  [
    { outcome: 'blocked', waitsFor: 'usage-limit', resumesAt: at },
    'usage limit',
    `api is waiting out a usage limit: it goes on at ${clock}`,
  ],
  [
    { outcome: 'working', waitsFor: 'background', stall: 'background', progressAt: at },
    'stalled',
    `api has stalled: its shell in the background has not reported since ${clock}`,
  ],
  [{ outcome: 'failed', failure: 'empty' }, 'failed', 'its turn failed: its reply was empty'],
  [
    { outcome: 'failed', failure: 'usage-limit', outcomeDetail: 'No quota', resumesAt: at },
    'failed',
    `its turn failed: No quota; the limit ends at ${clock}`,
  ],
  [
    { outcome: 'answered', endsWithQuestion: true },
    'answered, asks',
    'api has answered: the answer ends with a question',
  ],
])('%j in words', (work, label, words) => {
  expect([outcomeLabel(work), outcomeInWords('api', work)]).toEqual([label, words]);
});
