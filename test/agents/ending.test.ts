import { describe, expect, test } from 'vitest';
import { endingOf, failureIn } from '../../src/agents/ending.ts';
import { resetOf } from '../../src/agents/limit-reset.ts';
import { classify } from '../rig/profiles.ts';
import { captured, drawn, RULE, reworded } from './frames.ts';

/** How the rows below the last prompt end its turn. */
function lastEnding(frame) {
  const { history } = classify(frame);
  const echo = history.findLastIndex(({ text }) => /^(Please do CASE|go on$)|^\w+ please$/.test(text.trim()));
  return endingOf(history.slice(echo + 1));
}

const claude = (above: string[], ...footer: string[]) =>
  drawn('claude', ['❯ go on', ...above, '', RULE, '❯ ', RULE, ...footer, '  ⏸ manual mode on']);

test.each([
  ['claude/ended-filter', 'cut'],
  ['claude/ended-output-limit', 'cut'],
  ['claude/ended-context', 'context'],
  ['claude/api-error-429', 'transient'],
  ['claude/api-error-500', 'transient'],
  ['cline/ended-empty', 'empty'],
  ['codex/ended-empty', 'empty'],
  ['copilot/ended-empty', 'empty'],
  ['gemini/ended-filter', 'cut'],
  ['gemini/ended-output-limit', 'cut'],
  ['kilo/api-error', undefined],
  ['kimi/ended-output-limit', 'cut'],
  ['kimi/ended-http-401', 'auth'],
  ['omp/api-error', undefined],
  ['omp/ended-empty', 'empty'],
  ['omp/ended-http-401', 'auth'],
  ['opencode/ended-filter', 'cut'],
  ['opencode/ended-http-401', 'auth'],
  ['pi/ended-output-limit', 'cut'],
  ['qwen/ended-filter', 'cut'],
])('%s is idle, and its turn failed as %s', (name, failure) => {
  expect(classify(captured(name)).state).toBe('idle');
  expect(lastEnding(captured(name))).toMatchObject({ outcome: 'failed', failure });
});

test.each([
  'cline/ended-interrupt-tool',
  'gemini/ended-interrupt-tool',
  'kimi/ended-interrupt',
  'omp/ended-interrupt-tool',
])('%s was interrupted', (name) => {
  expect(lastEnding(captured(name)).outcome).toBe('interrupted');
});

test.each(['gemini/ended-filter', 'opencode/ended-filter', 'qwen/ended-filter'])(
  'the words before the cut can be read in %s',
  (name) => {
    expect(lastEnding(captured(name)).reply).toBe('Here is how to begin with');
  },
);

test.each([
  ['a refused tool', '  - Shell npm publish', 'interrupted'],
  ['a bullet in a reply', '     - Shell scripts', undefined],
])("Qwen's dash for %s", (_, row, outcome) => {
  const rows = ['  > go on', '', '  ◆ Next:', '', row, '', RULE, '> ', RULE];
  expect(lastEnding(drawn('qwen', rows)).outcome).toBe(outcome);
});

test("an answer below pi's error came from a retry", () => {
  const hint = /(\x1b\[[\d;]*m)*If this looks like a pi bug.*/;
  const frame = captured('pi/api-error');
  const retried = { ...frame, ansi: frame.ansi.replace(hint, '\x1b[0m\n The service is back.') };
  expect(lastEnding(frame).outcome).toBe('failed');
  expect(lastEnding(retried).outcome).toBeUndefined();
});

test.each([
  ['claude', '1 shell'],
  ['codex', '1 background terminal running'],
  ['gemini', '1 Background process'],
  ['grok', '1 command still running'],
  ['qwen', '1 shell'],
])('%s tells of work in the background, apart from its answer', (kind, background) => {
  const frame = captured(`${kind}/ended-background`);
  expect(classify(frame)).toMatchObject({ state: 'idle', background });
  expect(lastEnding(frame).reply).toContain('I will report.');
  expect(lastEnding(frame).reply).not.toContain('running');
  expect(classify(captured(`${kind}/idle-after-reply`)).background).toBeUndefined();
});

test("Cline's count of tokens is read, since Esc leaves no other trace", () => {
  expect(classify(captured('cline/api-error')).tally).toBe('(1,288) $0.00');
});

test.each(['∷', '⏺'])('a wrap-up near the limit is no answer, and no limit yet: %s', (mark) => {
  const warning = `${mark} Approaching your 5-hour usage limit — Claude will wrap up the current step.`;
  const frame = claude(['', warning, '', '● Two steps are left.', '', '✻ Baked for 9s']);
  expect(classify(frame).state).toBe('idle');
  expect(lastEnding(frame)).toMatchObject({
    outcome: 'failed',
    failure: 'usage-limit',
    reply: 'Two steps are left.',
  });
});

test.each([
  ['429 Rate limit reached for requests', 'transient'],
  ['429 You exceeded your current quota', 'usage-limit'],
  ['Server is temporarily limiting requests (not your usage limit) · Overloaded', 'transient'],
  ['400 Bad request (id req-401-503)', undefined],
  ['Disk quota exceeded', undefined],
])('%j tells of %s', (error, failure) => {
  expect(failureIn(error)).toBe(failure);
});

describe('a usage limit', () => {
  const LIMITED = { state: 'blocked', rule: 'usage-limit' };

  test.each([
    ['claude/limit-continues', true],
    ['claude/limit-continues-40x30', true],
    ['claude/limit-cancelled', false],
    ['claude/limit-org-spend', false],
    ['claude/limit-weekly', false],
    ['gemini/limit-daily', false],
    ['pi/limit-quota', false],
  ])('blocks %s, and that it goes on by itself is %s', (name, resumes) => {
    expect(classify(captured(name))).toMatchObject({ ...LIMITED, limit: { resumes } });
  });

  test.each([
    ['claude/api-error-429', 'API Error: Request rejected (429)', "You're out of usage credits"],
    ['cline/api-error', 'The mock answers with status 400', 'ClinePass limit reached'],
    ['codex/api-error-429', 'exceeded retry limit', 'You hit your spend cap set in your workspace'],
    ['codex/api-error-429', 'exceeded retry limit', 'Your workspace is out of credits'],
    ['copilot/api-error', '400 mock says bad request', "You've hit your session rate limit."],
    ['copilot/api-error', '400 mock says bad request', "You've run out of your included AI credits"],
    ['grok/api-error-429', 'Mock rate limit exceeded', 'You hit your weekly limit.'],
    ['kilo/api-error', 'The mock answers with status 400', 'Quota exceeded. Check your plan'],
    ['kimi/ended-http-401', 'Incorrect API key provided', 'insufficient balance'],
    ['omp/api-error', 'The mock answers with status 400', 'You have hit your ChatGPT usage limit'],
    ['opencode/api-error', 'mock says bad request', 'Monthly usage limit reached'],
    ['qwen/api-error', '400 mock says bad request', 'Quota exhausted: resets soon'],
  ])('blocks, unlike the error of %s (%s): %s', (name, error, limit) => {
    expect(classify(captured(name)).state).toBe('idle');
    expect(classify(reworded(captured(name), error, limit))).toMatchObject(LIMITED);
  });

  test.each(['claude/limit-continues', 'claude/limit-continues-40x30', 'claude/limit-cancelled'])(
    '%s gives its time and zone',
    (name) => {
      const { notice } = classify(captured(name)).limit;
      expect(resetOf(notice, Date.parse('2027-01-02T15:02Z'))).toBe(Date.parse('2027-01-02T17:03Z'));
    },
  );

  const waiting = ['', '∷ Usage limit reached · set to continue automatically at 4:01pm'];
  test.each([
    [claude(waiting), true],
    [claude(waiting, '  Usage limit has reset · Press enter to continue'), false],
    [claude([...waiting, '', '∷ Automatic continue stopped after repeated usage limit hits']), false],
  ])('Claude goes on by itself only until it says otherwise: %#', (frame, resumes) => {
    expect(classify(frame)).toMatchObject({ ...LIMITED, limit: { resumes } });
  });

  test('is over once Claude has gone on', () => {
    const rows = [...waiting, '', '∷ Usage limit available again · continuing now', '', '● Done.'];
    expect(classify(claude(rows)).state).toBe('idle');
    expect(lastEnding(claude(rows)).outcome).toBeUndefined();
  });

  test('is none in a reply', () => {
    expect(classify(claude(['', "● You've hit your usage limit, so I stopped."])).state).toBe('idle');
  });
});
