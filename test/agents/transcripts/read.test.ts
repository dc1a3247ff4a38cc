import { describe, expect, test } from 'vitest';
import { profileOf } from '../../rig/profiles.ts';

// The records are the real agents', without the fields that no reader looks at.
const timestamp = '2026-12-26T11:00:00.000Z';
const at = Date.parse(timestamp);
const user = (text: string) => ({ is: 'prompt', text, at });
const agent = (text: string) => ({ is: 'words', text, at });
const hook = (prompt = '') => ({ is: 'refusal', text: 'No secrets', prompt, at });
const tool = { is: 'tool-call' };

const ATTACHED = [
  { text: 'see @notes.txt' },
  { text: '\n--- Content from referenced files ---' },
  { text: '\nContent from @notes.txt:\n' },
  { text: 'Notes.\n' },
  { text: '\n--- End of content ---' },
];
const claudeUser = (content: unknown, more = {}) => ({ type: 'user', message: { content }, ...more });
const grok = (update: object) => ({ params: { update, _meta: { agentTimestampMs: at } } });
const pi = (role: string, ...content: object[]) => ({ type: 'message', message: { role, content } });
const opencode = (message: object, ...parts: object[]) => ({
  message: { ...message, time: { created: at } },
  parts,
});
const text = (words: string) => ({ type: 'text', text: words });

/** By kind: what a record is, the record, and its first event. With none it is of a known kind that proves nothing. */
const CASES: Record<string, [string, object, object?][]> = {
  claude: [
    [
      'a folded paste',
      claudeUser('<pasted_content id="39ca">\nA\n</pasted_content id="39ca">'),
      user('\nA\n'),
    ],
    ['an image', claudeUser([text('see [Image #1]'), { type: 'image' }]), user('see [Image #1]')],
    [
      'a command',
      claudeUser(
        '<command-name>/compact</command-name>\n <command-message>compact</command-message>\n <command-args>the\nplan</command-args>',
      ),
      user('/compact the\nplan'),
    ],
    [
      'a text that quotes a command',
      claudeUser('Why <command-name>/x</command-name>?'),
      user('Why <command-name>/x</command-name>?'),
    ],
    [
      'the output of a command',
      claudeUser('<local-command-stdout>Compacted</local-command-stdout>'),
      { is: 'end', kind: 'command', text: '' },
    ],
    ['a summary', claudeUser('This session is being continued', { isCompactSummary: true })],
    ['a queued message', { type: 'queue-operation', operation: 'enqueue', content: 'go' }],
    [
      'a refusal',
      {
        type: 'system',
        content:
          'UserPromptSubmit operation blocked by hook:\n[hook.sh]: No secrets\n\n\nOriginal prompt: a key',
        preventContinuation: true,
        promptSubmitEnding: { ending: { kind: 'blocked_by_hook', reason: 'No secrets' } },
      },
      hook('a key'),
    ],
    [
      'a failure',
      { type: 'assistant', isApiErrorMessage: true, message: { content: [text('Prompt is too long')] } },
      { is: 'end', kind: 'failed', text: 'Prompt is too long' },
    ],
  ],
  codex: [
    [
      'a prompt',
      {
        type: 'event_msg',
        payload: { type: 'item_completed', item: { type: 'UserMessage', content: [text('go')] } },
      },
      user('go'),
    ],
    [
      'its repeat',
      {
        type: 'response_item',
        payload: { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'go' }] },
      },
    ],
  ],
  grok: [
    ['a prompt', grok({ sessionUpdate: 'user_message_chunk', content: text('go') }), user('go')],
    [
      'a refusal',
      grok({ sessionUpdate: 'hook_annotation', message: '⚠ Prompt blocked by global/a: No secrets' }),
      hook(),
    ],
  ],
  copilot: [
    [
      'a prompt',
      { type: 'user.message', data: { content: 'go', transformedContent: '<current_datetime/>\n\ngo' } },
      user('go'),
    ],
    [
      'an answer',
      { type: 'assistant.message', data: { content: 'Done.', toolRequests: [] } },
      agent('Done.'),
    ],
    [
      'a call',
      { type: 'assistant.message', data: { content: 'Let me see', toolRequests: [{ name: 'bash' }] } },
      tool,
    ],
    [
      'what a hook is asked',
      { type: 'hook.start', data: { hookType: 'userPromptSubmitted', input: { prompt: 'go' } } },
    ],
    [
      'a refusal',
      {
        type: 'hook.end',
        data: { hookType: 'userPromptSubmitted', output: { decision: 'block', reason: 'No secrets' } },
      },
      hook(),
    ],
  ],
  gemini: [
    [
      'a prompt with a file',
      { type: 'user', content: ATTACHED, displayContent: ATTACHED.slice(0, 1) },
      user('see @notes.txt'),
    ],
    ['its own preamble', { type: 'user', content: [{ text: '<session_context>\nThis is the Gemini CLI.' }] }],
    ['an answer', { id: 'ae50', type: 'gemini', content: 'Done.' }, { ...agent('Done.'), id: 'ae50' }],
    ['a call', { type: 'gemini', content: '', toolCalls: [{ name: 'run_shell_command' }] }, tool],
    ['a refusal', { type: 'warning', content: 'Agent execution blocked: No secrets' }, hook()],
  ],
  qwen: [
    [
      'a prompt with a file',
      { type: 'user', provenance: 'real_user', message: { parts: ATTACHED } },
      user('see @notes.txt'),
    ],
    [
      'a file lookup, which precedes the hook',
      { type: 'system', subtype: 'at_command', systemPayload: { userText: 'go' } },
    ],
    [
      'a command',
      {
        type: 'system',
        subtype: 'slash_command',
        systemPayload: { phase: 'invocation', rawCommand: '/compress' },
      },
      user('/compress'),
    ],
    [
      'its result',
      {
        type: 'system',
        subtype: 'slash_command',
        systemPayload: { phase: 'result', rawCommand: '/compress' },
      },
    ],
    [
      'an answer',
      { type: 'assistant', message: { parts: [{ text: 'Hm', thought: true }, { text: 'Done.' }] } },
      agent('Done.'),
    ],
  ],
  pi: [
    ['a prompt', pi('user', text('go')), user('go')],
    [
      'a skill',
      pi('user', text('<skill name="lint" location="/s/SKILL.md">\nRun it.\n</skill>\n\nsrc')),
      user('/skill:lint src'),
    ],
    ['a call', pi('assistant', text('Let me see'), { type: 'toolCall' }), tool],
    ['its output', pi('toolResult', text('go')), { is: 'progress' }],
  ],
  opencode: [
    [
      'a prompt with a file',
      opencode({ role: 'user' }, text('see @a'), { ...text('Notes.'), synthetic: true }, { type: 'file' }),
      user('see @a'),
    ],
    ['a command', opencode({ role: 'user' }, { type: 'compaction', auto: false }), user('/compact')],
    ['a summary', opencode({ role: 'assistant', summary: true }, text('So far'))],
    [
      'an answer',
      opencode(
        { role: 'assistant' },
        { type: 'step-start' },
        { type: 'reasoning', text: 'Hm' },
        text('Done.'),
      ),
      agent('Done.'),
    ],
  ],
};

describe.each(Object.keys(CASES))('%s', (kind) => {
  const format = profileOf(kind).transcript;

  test.each(CASES[kind].map(([name, record, event]) => ({ name, record, event })))(
    '$name',
    ({ record, event }) => {
      const events = format.decoder()({ timestamp, ...record });
      if (event) expect(events[0]).toMatchObject(event);
      else expect([events, format.knows(record)]).toEqual([[], true]);
    },
  );

  test.each([undefined, null, 7, 'go', { type: 'prompt.v2', text: 'go' }])(
    'knows nothing of %j',
    (record) => {
      expect([format.decoder()(record), format.knows(record)]).toEqual([[], false]);
    },
  );
});

test('the turns that Gemini writes again after a compression are known, and are no events', () => {
  const format = profileOf('gemini').transcript;
  const again = { type: 'user', content: 'go' };
  const records = [
    { type: 'gemini', content: 'Got it. Thanks for the additional context!' },
    again,
    { $patch: {} },
    again,
  ];
  expect(records.map(format.decoder())).toMatchObject([[], [], [], [{ is: 'prompt', text: 'go' }]]);
  expect(format.knows(again)).toBe(true);
});
