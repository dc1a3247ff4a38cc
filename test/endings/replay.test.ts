import { expect, test, vi } from 'vitest';
import { profileOf } from '../rig/profiles.ts';
import { lacks } from './catalogue.ts';
import { readFixture, recordedEndings } from './fixture.ts';
import { misreading, type Source } from './replay.ts';

const AGENTS = 'claude codex grok gemini opencode opencode2 copilot pi qwen kimi omp kilo cline'.split(' ');

/** The only cases that may wrongly read `answered`, as `AGENT ENDING SOURCE`, by why no reader could know. */
const UNTOLD: Record<string, string[]> = {
  'The work is finished, but Codex has folded away all but its last words.': [
    'codex stop-hook screen',
    'codex thinking screen',
  ],
  "The work is finished, but Copilot draws a hook's prompt just as a person's, so the answer ends there.": [
    'copilot stop-hook screen',
  ],
  'The work is finished, but Grok joins the broken attempt to the next, in one record.': [
    'grok drop-then-answer transcript',
  ],
  'The work is finished. Qwen has the model resume, and joins both parts. The scripted model began again.': [
    'qwen drop-then-answer transcript',
  ],
  'The work is finished, but Cline compacts, asks again, and records only the second reply.': [
    'cline output-limit transcript',
  ],
};

const INTRODUCTION = `# Endings by agent

Each ending was played on the real agent with a scripted model, and recorded. \`test/endings/replay.test.ts\` replays the recordings through the judge, and generates this page.

| cell | meaning |
|---|---|
| ✓ | The [outcome](states.md#outcomes) and the kind of failure are right, and an answer is whole and not early. |
| words | What it reads instead. **Bold** marks a wrong \`answered\`, and [the last section](#wrong-answers) says why. |
| ? | Not recorded. |
| – | The agent has no such feature. |`;

interface Case {
  name: string;
  kind: string;
  ending: string;
  source: Source;
  reads: string | undefined;
}

function replayAll(): Case[] {
  return AGENTS.flatMap((kind) =>
    recordedEndings(kind).flatMap((name) => {
      const fixture = readFixture(kind, name);
      const { ending, isBehindSsh } = fixture;
      const sources: Source[] = isBehindSsh ? ['screen'] : ['transcript', 'screen'];
      return sources.map((source) => ({
        name: `${kind} ${ending} ${source}`,
        ...{ kind, ending, source, reads: misreading(fixture, source) },
      }));
    }),
  );
}

const isFalse = ({ reads = '' }: Case) => reads.includes('answer');
const row = (cells: string[]) => `| ${cells.join(' | ')} |`;

function tableOf(cases: Case[], source: Source) {
  const cell = (kind: string, ending: string) => {
    const own = cases.filter(({ name }) => name === `${kind} ${ending} ${source}`);
    const wrong = own.find(isFalse) ?? own.find(({ reads }) => reads);
    if (wrong) return isFalse(wrong) ? `**${wrong.reads}**` : wrong.reads;
    return own.length > 0 ? '✓' : lacks(kind, ending) ? '–' : '?';
  };
  const endings = [...new Set(cases.map(({ ending }) => ending))].sort();
  return [
    row(['ending', ...AGENTS]),
    `|${'---|'.repeat(AGENTS.length + 1)}`,
    ...endings.map((ending) => row([ending, ...AGENTS.map((kind) => cell(kind, ending))])),
  ].join('\n');
}

function pageOf(cases: Case[]) {
  const reasons = Object.entries(UNTOLD).flatMap(([reason, names]) => {
    const found = names.filter((name) => cases.some((each) => each.name === name && isFalse(each)));
    const places = found
      .map((name) => name.split(' '))
      .map(([kind, ending, source]) => `${profileOf(kind).label}: ${ending} (${source})`);
    return found.length > 0 ? row([reason, places.join('; ')]) : [];
  });
  return [
    INTRODUCTION,
    '## With a transcript',
    tableOf(cases, 'transcript'),
    '## From the screen alone',
    'This is all that readback has of a tracked pane, such as one behind ssh.',
    tableOf(cases, 'screen'),
    '## Wrong answers',
    `| why | where |\n|---|---|\n${reasons.join('\n')}\n`,
  ].join('\n\n');
}

test('no recorded ending wrongly reads answered where a reader could know, and the table shows every gap', async ({
  onTestFinished,
}) => {
  // The agents were recorded in UTC, and state a limit's end in their own time.
  vi.stubEnv('TZ', 'UTC');
  onTestFinished(() => void vi.unstubAllEnvs());
  const cases = replayAll();
  const untold = Object.values(UNTOLD).flat();
  const unexplained = cases.filter((each) => isFalse(each) && !untold.includes(each.name));
  expect.soft(unexplained.map(({ name, reads }) => `${name}: ${reads}`)).toEqual([]);
  await expect(pageOf(cases)).toMatchFileSnapshot('../../docs/reference/endings.md');
});
