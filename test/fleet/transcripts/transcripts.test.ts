import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Observation } from '../../../src/fleet/observation.ts';
import { Transcripts } from '../../../src/fleet/transcripts/transcripts.ts';
import { unknownFormOf } from '../../../src/fleet/transcripts/unknown-form.ts';
import { processTable } from '../../../src/system/processes/processes.ts';
import { builtIn, profileOf } from '../../rig/profiles.ts';

/** A process under an agent's name, in no pane, whose store the test writes. */
async function start(kind: string, env = {}, home = realpathSync(mkdtempSync(join(tmpdir(), 'rb-')))) {
  const child = spawn('cat', { argv0: kind, cwd: home, env: { PATH: process.env.PATH, HOME: home, ...env } });
  onTestFinished(() => {
    child.kill();
    rmSync(home, { recursive: true, force: true });
  });
  child.stdin.write('\n');
  await once(child.stdout, 'data');
  const { pid } = child;
  const key = `server:%0:${pid}.${processTable().info(pid).started}`;
  const reading = { state: 'idle', history: [] };
  const pane = { cwd: home, facts: {} };
  const agent = { key, pid, pids: [pid], argv: kind, profile: profileOf(kind), pane, reading } as Observation;

  function write(file: string, ...records: unknown[]) {
    const path = join(home, file);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(
      path,
      records.map((each) => `${typeof each === 'string' ? each : JSON.stringify(each)}\n`).join(''),
    );
    return path;
  }

  /** Marks now, and returns a look at what has come since. */
  function type(...texts: string[]) {
    const transcripts = new Transcripts(builtIn);
    const awaited = { transcripts: transcripts.mark(agent), busyAtPress: texts.length > 1 };
    return () =>
      transcripts.view(
        key,
        kind,
        texts.map((text) => ({ text, awaited })),
        agent,
      );
  }

  return { pid, home, agent, write, type };
}

const FILE = '.claude/projects/-shop/s.jsonl';
const user = (content: string) => ({ type: 'user', message: { content } });

async function startClaude(env = {}) {
  const claude = await start('claude', env);
  claude.write(`.claude/sessions/${claude.pid}.json`, { sessionId: 's', cwd: '/shop' });
  return claude;
}

test.each(['claude', 'codex', 'grok', 'gemini', 'opencode', 'copilot', 'pi', 'qwen', 'cursor'])(
  'a stand-in for %s with no store has none',
  async (kind) => expect((await start(kind)).type('go')()).toEqual({ state: 'none', records: [] }),
);

test('a transcript is awaited until the first message creates it', async () => {
  const { write, type } = await startClaude();
  const view = type('go');
  expect(view().state).toBe('awaited');
  write(FILE, user('go'));
  expect(view()).toMatchObject({ state: 'readable', records: [{ text: 'go', offset: 0, isOwn: true }] });
});

test('so is that of a pi in a new project, and of a Gemini that is still starting', async () => {
  const [pi, gemini] = [await start('pi'), await start('gemini')];
  pi.write('.pi/agent/auth.json', {});
  gemini.write('.gemini/projects.json', { projects: { [gemini.home]: 'shop' } });
  expect([pi, gemini].map(({ type }) => type('go')().state)).toEqual(['awaited', 'awaited']);
});

test('where a hook could refuse the first message, its echo is not enough', async () => {
  const { write, type, pid } = await start('qwen');
  write(`.qwen/sessions/${pid}.json`, { sessionId: 's', cwd: '/shop' });
  write('.qwen/settings.json', { hooks: { UserPromptSubmit: [{ hooks: [] }] } });
  expect(type('go')().state).toBe('readable');
});

test('with saving off, an old transcript is no witness', async () => {
  const claude = await startClaude({ CLAUDE_CODE_SKIP_PROMPT_HISTORY: '1' });
  claude.write(FILE, user('earlier'));
  const qwen = await start('qwen');
  qwen.write(`.qwen/sessions/${qwen.pid}.json`, { sessionId: 's', cwd: '/shop' });
  qwen.write('.qwen/settings.json', { general: { chatRecording: false } });
  expect([claude, qwen].map(({ type }) => type('go')().state)).toEqual(['none', 'none']);
});

test('nor is one that is locked, cut short or in an unknown format', async () => {
  const { write, type } = await startClaude();
  const path = write(FILE, user('earlier'));
  const view = type('go');
  expect(view().state).toBe('readable');
  writeFileSync(path, '');
  expect(view().state).toBe('none');
  write(FILE, '\x28\xb5\x2f\xfd', { v: 2, event: 'opened' });
  expect(type('go')().state).toBe('none');
  chmodSync(write(FILE, user('earlier')), 0o400);
  expect(type('go')().state).toBe('none');
});

test('our text in a record of unknown shape leaves it to the screen, and in a known one does not', async () => {
  const { write, type } = await startClaude();
  write(FILE, user('earlier'));
  const view = type('go');
  write(FILE, { type: 'queue-operation', content: 'go' }, { type: 'new-kind', note: 'go on' });
  expect(view().state).toBe('readable');
  write(FILE, { type: 'prompt.v2', input: [{ words: 'go' }] });
  expect(view()).toEqual({ state: 'none', records: [] });
});

test('an unknown form is told with the version of the package that the agent runs from', async () => {
  const { write, agent, home } = await startClaude();
  const program = write('node_modules/@maker/claude/bin/claude');
  write('node_modules/@maker/claude/package.json', { version: '9.1.0-linux-x64' });
  const formOf = (unproven?: string, argv = program) => unknownFormOf({ ...agent, argv }, unproven);
  const path = write(FILE, user('earlier'));
  expect(formOf('go')).toBeUndefined();

  write(FILE, { type: 'prompt.v2', input: [{ words: 'go' }] });
  expect(formOf('go')).toContain(
    `It is Claude Code 9.1.0, and readback was tested with ${agent.profile.tested}.`,
  );
  symlinkSync(write('versions/9.2.0'), join(home, 'claude'));
  expect(formOf('go', join(home, 'claude'))).toContain('It is Claude Code 9.2.0,');

  // A file that cannot be written is locked, which is no matter of versions.
  chmodSync(path, 0o400);
  expect(formOf('go')).toBeUndefined();
});

test('a message that stays tracked all day keeps its own record, and few others', async () => {
  const { write, type } = await startClaude();
  const view = type('go');
  write(FILE, user('go'), ...Array.from({ length: 5000 }, (_, n) => user(`task ${n}`)));
  const { records } = view();
  expect([records[0].text, records.length]).toEqual(['go', 51]);
});

test('messages that the agent took from its queue as one get a record each', async () => {
  const { write, type, pid, home } = await start('qwen', { QWEN_HOME: '~/elsewhere' });
  write(`elsewhere/sessions/${pid}.json`, { sessionId: 's', cwd: '/shop' });
  const view = type('lint\n\nthen test', 'ship');
  const parts = [{ text: 'from a person\n\nlint\n\nthen test\n\nship\n\nship it not' }];
  write('elsewhere/projects/-shop/chats/s.jsonl', {
    type: 'user',
    provenance: 'real_user',
    message: { parts },
  });
  const { records } = view();
  expect(records.map(({ text }) => text)).toEqual([
    'from a person',
    'lint\n\nthen test',
    'ship',
    'ship it not',
  ]);
  expect(new Set(records.map(({ offset }) => offset)).size).toBe(4);
  expect(records[0].path.startsWith(join(home, 'elsewhere'))).toBe(true);
});

test('a rival outside tmux keeps a record, and a read code, from being this pane’s own', async () => {
  const env = { PI_CODING_AGENT_SESSION_DIR: '~/sessions' };
  const pi = await start('pi', env);
  const rival = await start('pi', env, pi.home);
  mkdirSync(join(pi.home, 'sessions'));
  const view = pi.type('go');
  const timestamp = new Date(Date.now() + 1000);
  const message = (role: string, content: string) => ({
    type: 'message',
    timestamp,
    message: { role, content },
  });
  const path = pi.write(
    'sessions/s.jsonl',
    { type: 'session', timestamp, cwd: pi.home },
    message('user', 'go'),
    message('toolResult', 'rb-abcdef123456 Ship it'),
  );
  expect(view()).toEqual({ state: 'awaited', records: [] });
  expect(new Transcripts(builtIn).reads(pi.agent)).toBeNull();

  // The pane turns out to show the turn.
  pi.write('sessions/s.jsonl', message('assistant', 'Done.'));
  pi.agent.reading.history = ['go', 'Done.'].map((text) => ({ text, opens: null }));
  await expect.poll(view).toMatchObject({ state: 'readable', records: [{ text: 'go', isOwn: true }] });
  const output = { id: 'k3f9x2', code: 'rb-abcdef123456', text: () => 'Ship it' };
  expect(new Transcripts(builtIn).reads(pi.agent)(output)).toBe(path);
  expect(new Transcripts(builtIn).reads(rival.agent)).toBeNull();
});
