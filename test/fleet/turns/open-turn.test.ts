import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { classifyAs } from '../../../src/agents/classify.ts';
import { looksAtRest } from '../../../src/fleet/transcripts/locate.ts';
import { isOpenTurn } from '../../../src/fleet/turns/last-turn.ts';
import { STALE_MS } from '../../../src/turns/judge.ts';
import { foldWork } from '../../../src/turns/work.ts';
import { readFixture, recordedEndings } from '../../endings/fixture.ts';
import { profileOf } from '../../rig/profiles.ts';

/** Starts in the units of an agent's key, far before any record and far after. */
const [LONG_AGO, JUST_NOW] = [-1e11, 1e11];

/** Whether the last screen of an ending is overruled, given all its records or only those up to its prompt. */
function isOverruled(
  kind: string,
  ending: string,
  { isCutShort = false, started = LONG_AGO, laterMs = 0, status = undefined } = {},
) {
  const { moments, prompt, endedAt } = readFixture(kind, ending);
  const profile = profileOf(kind);
  const format = { ...profile.transcript, statusOf: () => status };
  const changes = moments.flatMap(({ records }) => records ?? []);
  const isPrompt = (event) => event.is === 'prompt' && event.text.includes(prompt.slice(-20));
  const own = changes.find(({ record }) => format.decoder()(record).some(isPrompt));
  const records = new Map(
    changes
      .filter(({ file }) => basename(file) === basename(own?.file ?? ''))
      .map((each) => [each.position, each.record]),
  );
  const events = [...records.values()].filter(Boolean).flatMap(format.decoder());
  const work = foldWork(isCutShort ? events.slice(0, events.findLastIndex(isPrompt) + 1) : events).at(-1);
  const { frame } = moments.findLast((moment) => moment.frame) as never;
  const reading = classifyAs(profile, frame);
  const pane = { facts: {}, activity: 0 };
  const agent = {
    key: `1.${started}`,
    pid: 0,
    pids: [],
    pane,
    profile,
    frame,
    reading,
    at: endedAt + laterMs,
    tracked: {},
  };
  return looksAtRest(reading) && isOpenTurn(agent as never, { work, transcript: { format } } as never);
}

/** Its transcript never gets its closing records. */
const UNSAVED = 'qwen monitor';

const KINDS = ['claude', 'codex', 'copilot', 'gemini', 'grok', 'kilo', 'omp', 'opencode', 'pi', 'qwen'];

test.each(KINDS)('no recorded ending leaves %s busy', (kind) => {
  const ended = recordedEndings(kind).filter(
    (ending) => readFixture(kind, ending).truth.outcome !== 'working' && `${kind} ${ending}` !== UNSAVED,
  );
  expect(ended.filter((ending) => isOverruled(kind, ending))).toEqual([]);
});

test.each(KINDS)('a prompt with no end keeps %s busy, unless an earlier process took it', (kind) => {
  const starts = [LONG_AGO, JUST_NOW];
  expect(starts.map((started) => isOverruled(kind, 'plain', { isCutShort: true, started }))).toEqual([
    true,
    false,
  ]);
});

test.each(KINDS)('a turn that ends with no record keeps %s busy only until it is stale', (kind) => {
  expect(isOverruled(kind, 'plain', { isCutShort: true, laterMs: STALE_MS })).toBe(false);
});

test('so too where only the closing records are missing', () => {
  expect(isOverruled('qwen', 'monitor', { laterMs: STALE_MS })).toBe(false);
});

test("the agent's own status outranks the age of an open turn", () => {
  expect(isOverruled('claude', 'plain', { isCutShort: true, laterMs: STALE_MS, status: 'busy' })).toBe(true);
  expect(isOverruled('claude', 'plain', { isCutShort: true, status: 'idle' })).toBe(false);
});
