import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Turns } from '../../../src/fleet/turns/turns.ts';
import { readFixture } from '../../endings/fixture.ts';
import { builtIn, classify, profileOf } from '../../rig/profiles.ts';

const START = Date.parse('2026-01-01T00:00:00Z');

/** A prompt that is the first record of the first transcript. Records are 1 s apart. */
function recorded(kind: string, transcripts: object[][]) {
  const folder = mkdtempSync(join(tmpdir(), 'turns-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, records] of transcripts.entries()) {
    const lines = records.map((each, at) =>
      JSON.stringify({ timestamp: new Date(START + at * 1000), ...each }),
    );
    writeFileSync(join(folder, `${name}.jsonl`), `${lines.join('\n')}\n`);
  }
  const record = { path: join(folder, '0.jsonl'), offset: 0 };
  const prompt = { id: 'm', agent: 'a', kind, text: 'go', typedAt: START, takenAt: START, readCode: null };
  return { turns: new Turns(builtIn), prompt: { ...prompt, record } };
}

/** Its turn, once its agent has left the pane. */
function turnIn(kind: string, transcripts: object[][], isRunning = false) {
  const { turns, prompt } = recorded(kind, transcripts);
  return turns.follow(prompt, undefined, isRunning);
}

const user = (content: unknown, more = {}) => ({ type: 'user', message: { content }, ...more });
const says = (text: string, stop_reason: string | null = 'end_turn', more = {}) => ({
  type: 'assistant',
  message: { content: [{ type: 'text', text }], stop_reason },
  ...more,
});
const tool = { type: 'assistant', message: { content: [{ type: 'tool_use' }] } };
const error = says('Compaction failed', 'stop_sequence', { isApiErrorMessage: true });
const refusal = (prompt: string) => ({
  type: 'system',
  preventContinuation: true,
  content: `No\n\nOriginal prompt: ${prompt}`,
});
const steered = { type: 'attachment', attachment: { type: 'queued_command', prompt: 'and this' } };
const status = { type: 'system', subtype: 'local_command', content: '<command-name>/status</command-name>' };
const launched = user([], { toolUseResult: { status: 'async_launched', agentId: 'a1' } });
const report = user('<task-notification>\n<task-id>a1</task-id>\n<status>completed</status>');
const over = (pending = 0) => ({
  type: 'system',
  subtype: 'turn_duration',
  pendingBackgroundAgentCount: pending,
});
const delegates = [tool, launched, says('Started.'), over(1)];

const answered = (text: string) => ({ outcome: 'answered', answer: { text } });
const failed = (detail: string) => ({ outcome: 'failed', detail });

test.each([
  ['nothing', [], failed('the agent exited')],
  ['a remark before a tool call', [says('Let me see.', 'tool_use')], failed('the agent exited')],
  [
    'words with no reason to stop',
    [{ type: 'assistant', message: { content: 'So' } }],
    failed('the agent exited'),
  ],
  ['an error', [{ type: 'mode' }, error], { ...failed('Compaction failed'), since: START + 2000 }],
  ['its refusal', [refusal('go')], failed('No')],
  ['the refusal of a later message', [refusal('a key'), says('Done.')], answered('Done.')],
  ['a remark, a tool and an answer', [says('Let me see.', null), tool, says('Done.')], answered('Done.')],
  ['an answer and a later turn', [says('Done.'), user('again'), error], answered('Done.')],
  ['only a later turn', [user('again'), says('Other.')], { outcome: 'unknown' }],
  ['a prompt that joins it', [tool, steered, says('Both.')], answered('Both.')],
  ['a command beside it', [tool, status, says('Done.')], answered('Done.')],
  ['a stop hook that has it go on', [says('Done?'), tool, says('Done.')], answered('Done?\n\nDone.')],
  ['a command’s output', [user('<local-command-stdout>Ok</local-command-stdout>')], answered('')],
  ['a command’s error', [user('<local-command-stderr>No</local-command-stderr>')], failed('No')],
  [
    'an interrupt',
    [says('Half', null), user([{ type: 'text', text: '[Request interrupted by user]' }])],
    { outcome: 'interrupted' },
  ],
  ['a subagent that is still at work', delegates, failed('the agent exited')],
  [
    'a subagent that reports after another turn',
    [...delegates, user('other'), says('Other.'), over(1), report, says('Found.'), over()],
    answered('Started.\n\nFound.'),
  ],
  [
    'a subagent that is stopped',
    [...delegates, user('stop it'), says('Other.'), over()],
    { outcome: 'unknown' },
  ],
])('a prompt to Claude that is followed by %s', (_, records, turn) => {
  expect(turnIn('claude', [[user('go'), ...records]])).toMatchObject(turn);
});

test('a suspended agent has not failed', () => {
  expect(turnIn('claude', [[user('go'), tool]], true)).toBeUndefined();
});

test('a turn that Codex aborts as it exits has failed', () => {
  const item = { type: 'UserMessage', content: [{ type: 'text', text: 'go' }] };
  const records = [
    { type: 'event_msg', payload: { type: 'item_completed', item } },
    { type: 'event_msg', payload: { type: 'turn_aborted', reason: 'interrupted' } },
  ];
  expect(turnIn('codex', [records], true)).toBeUndefined();
  expect(turnIn('codex', [records])).toMatchObject({ ...failed('the agent exited'), since: START + 1000 });
});

test.each([
  ['its own id', 'a1########7', answered('Done.')],
  ["a subagent's id", 'a1#memory-extractor-3f#0', { outcome: 'interrupted' }],
])('a reply in Qwen Code, after a response that names a subagent and has %s', (_, prompt_id, turn) => {
  const uiEvent = { 'event.name': 'qwen-code.api_response', prompt_id, subagent_name: 'memory-extractor' };
  const records = [
    { type: 'user', provenance: 'real_user', message: { parts: [{ text: 'go' }] } },
    { type: 'system', subtype: 'ui_telemetry', systemPayload: { uiEvent } },
    { type: 'assistant', message: { parts: [{ text: 'Done.' }] } },
  ];
  expect(turnIn('qwen', [records])).toMatchObject(turn);
});

test('a thread that was begun in Codex 0.140 is read in its older forms', () => {
  const records = [
    { type: 'task_started' },
    { type: 'user_message', message: 'go' },
    { type: 'agent_message', message: 'Done.' },
    { type: 'task_complete' },
  ].map((payload) => ({ type: 'event_msg', payload }));
  expect(turnIn('codex', [records])).toMatchObject(answered('Done.'));
});

test("Qwen Code's records answer a turn that was given up as unknown before they were written", () => {
  const uiEvent = { 'event.name': 'qwen-code.api_response', prompt_id: 'a1########7' };
  const { turns, prompt } = recorded('qwen', [
    [
      { type: 'user', provenance: 'real_user', message: { parts: [{ text: 'go' }] } },
      { type: 'system', subtype: 'ui_telemetry', systemPayload: { uiEvent } },
      { type: 'assistant', message: { parts: [{ text: 'All 12 tests pass.' }] } },
    ],
  ]);
  const { frame } = readFixture('qwen', 'plain').moments.findLast((moment) => moment.frame);
  const agent = { profile: profileOf('qwen'), frame, reading: classify(frame), tracked: {} };
  const stored = { turn: { outcome: 'unknown', since: START + 200_000 } };
  const look = (tick) => turns.follow(prompt, { ...agent, tick, at: START + 300_000 + tick }, true, stored);
  look(0);
  expect(look(2000)).toMatchObject(answered('All 12 tests pass.'));
});

test('a shared store gives no answer that may be a neighbour’s', () => {
  const message = (role: string, content: string) => ({
    type: 'message',
    message: { role, content, stopReason: 'stop' },
  });
  const session = (prompt: string, answer: string) => [message('user', prompt), message('assistant', answer)];
  expect(turnIn('pi', [session('go', 'Mine.'), session('other', 'Theirs.')])).toMatchObject(
    answered('Mine.'),
  );
  expect(turnIn('pi', [session('go', 'Whose?'), session('go', 'Theirs.')])).toMatchObject({
    outcome: 'unknown',
  });
});
