import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, open, realpath, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { compileProfile } from '../../../src/agents/format/compile.ts';
import { formatOf } from '../../../src/agents/transcripts/formats.ts';
import { lookupOf } from '../../../src/fleet/transcripts/locate.ts';

const PROMPT = 'prompt = { when.role = "user", text = "content" }';

function described(...lines: string[]) {
  const text = ['boxes.main.prompt = "> "', '[transcript]', ...lines].join('\n');
  return formatOf(compileProfile('tool', new Map([['tool', text]])).transcript);
}

describe('a record', () => {
  const format = described(
    'files = "log.jsonl"',
    'prompt = { when.role = "user", when.meta.typed = true, text = "content", trim = "/<.?input>/" }',
    'answer = { when.role = "assistant", text = "content" }',
    'tool.when.content.type = "call"',
    'answered.when.type = "end"',
    'failed = { when.type = "end", when.status = "/^[45]/", text = "error.message" }',
  );
  const eventsOf = format.decoder();
  const typed = { role: 'user', meta: { typed: true } };
  const words = { type: 'text', text: 'Let me check' };

  test('is a prompt only if every field matches whole', () => {
    const prompt = { ...typed, content: '<input>Hello</input>' };
    expect(eventsOf(prompt)).toMatchObject([{ is: 'prompt', text: 'Hello' }]);
    for (const other of [{ role: 'user-queued' }, { meta: { typed: false } }, { meta: null }])
      expect(eventsOf({ ...prompt, ...other })).toEqual([]);
  });

  test('is a tool call if any of its blocks is, and an answer has no thoughts', () => {
    expect(eventsOf({ role: 'assistant', content: [words, { type: 'call' }] })).toEqual([
      { is: 'tool-call', text: 'Let me check' },
    ]);
    const content = [{ type: 'thinking', text: 'Hmm' }, words];
    expect(eventsOf({ role: 'assistant', content })).toMatchObject([{ is: 'words', text: words.text }]);
  });

  test('of a prompt joins no turn whose failure would have left no record', () => {
    const prompt = { ...typed, content: 'Hello' };
    expect(eventsOf(prompt)).toMatchObject([{ kind: 'unmarked' }]);
    expect(described('files = "log.jsonl"', PROMPT).decoder()(prompt)).toMatchObject([{ kind: 'new' }]);
  });

  test('that ends a turn is a failure before it is an answer', () => {
    expect(eventsOf({ type: 'end', status: 200 })).toMatchObject([{ is: 'end', kind: 'answered' }]);
    const failure = { type: 'end', status: 400, error: { message: 'No' } };
    expect(eventsOf(failure)).toMatchObject([{ is: 'end', kind: 'failed', text: 'No' }]);
  });

  test.each([
    ['2026-01-01T00:00:00.250Z', 250],
    ['2026-01-01T00:00:00Z', 999],
    [1767225600250, 250],
    [1767225600.25, 250],
    [1767225600, 999],
  ])('with the time %s is no later than its millisecond %i', (timestamp, ms) => {
    expect(eventsOf({ ...typed, content: 'Hello', timestamp })[0].at).toBe(Date.UTC(2026, 0, 1) + ms);
  });

  test.each([[undefined], [null], ['user'], [7], [[]], [{ role: {} }]])('%j is nothing', (record) => {
    expect(eventsOf(record)).toEqual([]);
  });

  test('is of an unknown kind only where the others are listed', () => {
    const strict = described('files = "log.jsonl"', PROMPT, 'other.when.type = "usage"');
    const [usage, renamed] = [{ type: 'usage' }, { type: 'input' }];
    expect([strict.knows(usage), strict.knows(renamed), format.knows(renamed)]).toEqual([true, false, true]);
  });
});

describe('the file', () => {
  const { pid } = process;
  const cwd = '/work/my_shop';
  let folder: string;
  beforeEach(async () => {
    folder = await realpath(await mkdtemp(join(tmpdir(), 'rb-described-')));
  });
  afterEach(() => rm(folder, { recursive: true }));

  async function write(name: string, text = '', { isOld = false } = {}) {
    const path = join(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
    if (isOld) await utimes(path, 1, 1);
    return path;
  }
  function locationOf(...lines: string[]) {
    const format = described(
      `folder = ["$READBACK_NOT_SET", "${folder}/none", "${folder}"]`,
      PROMPT,
      ...lines,
    );
    return format.locate(
      lookupOf({ pid, pids: [pid], argv: '', title: '', startedAt: 5000, cwd: () => cwd }),
    );
  }

  test("is known by a pid in its path, unless it is a dead process's", async () => {
    const own = await write(`a/${pid}.jsonl`);
    await write(`a/${pid}0.jsonl`);
    await write(`b/${pid}.jsonl`, '', { isOld: true });
    expect(locationOf('files = "*/{pid}.jsonl"')).toEqual({ kind: 'process', paths: [own] });
  });

  test('is known by a field or a line of a file that names the pid', async () => {
    const own = join(folder, '-work-my-shop', 'one.jsonl');
    await write(`${pid}.json`, '{"session": {"id": "one"}}');
    await write(`${pid}.txt`, `${cwd}\r\n${own}\r\n`);
    await write(`${pid}.old`, own, { isOld: true });
    const pathsBy = (file: string, files: string) => locationOf(`named_in = "${file}"`, `files = "${files}"`);
    expect(pathsBy('{pid}.json', '{cwd_slug}/{session.id}.jsonl')).toMatchObject({ paths: [own] });
    expect(pathsBy('{pid}.txt', '{line2}')).toMatchObject({ paths: [own] });
    expect(pathsBy('{pid}.txt', '{line3}')).toMatchObject({ paths: [] });
    expect(pathsBy('{pid}.old', '{line1}')).toMatchObject({ paths: [] });
  });

  test('is known by a file whose field `pid` is its own', async () => {
    await write('run/a.json', JSON.stringify({ pid, id: 'one' }));
    await write('run/b.json', JSON.stringify({ pid: 1, tokens: pid, id: 'two' }));
    expect(locationOf('named_in = "run/*.json"', 'files = "{id}.jsonl"')).toMatchObject({
      paths: [join(folder, 'one.jsonl')],
    });
  });

  test('is known by being held open', async () => {
    const [own, other] = [await write('chats/one.jsonl'), await write('cache/one.jsonl')];
    await write('chats/two.jsonl');
    for (const handle of [await open(own), await open(other)]) onTestFinished(() => handle.close());
    expect(locationOf('files = "chats/*.jsonl"', 'held_open = true')).toEqual({
      kind: 'process',
      paths: [own],
    });
  });

  test('is otherwise shared, with any agent that its path or first record does not rule out', async () => {
    const hash = createHash('sha256').update(cwd).digest('hex').slice(0, 12);
    const path = await write(`${hash}/one.jsonl`, '{"dir": "/work/other"}\n');
    await write(`${hash}/two.jsonl`, '', { isOld: true });
    const shared = (own: string, its: string) => ({
      kind: 'shared',
      cwd: own,
      sessions: [{ path, cwd: its }],
    });
    expect(locationOf('files = "{cwd_sha256:12}/*.jsonl"')).toMatchObject(shared(cwd, cwd));
    expect(locationOf('files = "*/*.jsonl"', 'cwd = "dir"')).toMatchObject(shared(cwd, '/work/other'));
    expect(locationOf('files = "*/*.jsonl"')).toMatchObject(shared('', ''));
  });
});

test.each([
  [[PROMPT], 'transcript.files: This key is missing'],
  [['files = "a"'], 'transcript.prompt: This key is missing'],
  [['files = "{id}.jsonl"', PROMPT], 'transcript.files: {id} is not built in'],
  [
    ['files = "a"', 'named_in = "last.json"', PROMPT],
    'transcript.named_in: Its path must hold {pid}, {tty} or *',
  ],
  [['files = "a"', 'prompt = { when = {}, text = "a" }'], 'transcript.prompt.when: Name a field'],
  [['files = "a"', 'prompt = { when.type = "/(/", text = "a" }'], 'transcript.prompt.when.type: Invalid'],
  [['format = "pi"', 'files = "a"'], 'transcript.format: Write format = false'],
])('%j is refused by its key', (lines, message) => {
  expect(() => described(...lines)).toThrow(message);
});
