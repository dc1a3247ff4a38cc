import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { lacksSshd, startHosts } from '../machines/sshd.ts';
import { connect } from '../mcp/client.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { receipt, send } from '../rig/mail.ts';

const PLAIN = readFileSync('examples/mytool.toml', 'utf8');

async function startWithMytool(given?: Fleet) {
  const fleet = given ?? (await startFleet());
  const folder = join(fleet.env.HOME, '.config/readback/agents');
  const log = join(fleet.dir, 'mytool.log');
  mkdirSync(folder, { recursive: true });
  writeFileSync(log, '');
  const toy = await fleet.open('toy', [process.execPath, resolve('examples/mytool.js')], {
    env: { MYTOOL_LOG: log },
  });
  await toy.shows('mytool 1.0');
  return {
    fleet,
    folder,
    toy,
    write: (name: string, text: string | Buffer) => writeFileSync(join(folder, name), text),
    received: () =>
      readFileSync(log, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

test('a running deck follows a profile that is added, broken, mended and removed', async () => {
  const { fleet, folder, write, received } = await startWithMytool();
  await fleet.standIn('other', 'claude');
  const deck = await fleet.open('deck', [process.execPath, join(fleet.dist, 'readback.js')], { width: 200 });
  await deck.shows('other');

  write('mytool.toml', Buffer.from(`\ufeff${PLAIN.replaceAll('\n', '\r\n')}`, 'utf16le'));
  await deck.shows(/toy .*idle/);
  write('mytool.toml', PLAIN.replace('[rules]', '[rules]\nlogin = "mytool 1.0"'));
  await deck.shows(/toy .*blocked/);
  const held = await send(fleet, 'toy', 'two\nlines');
  expect(held).toMatchObject({ status: 'inbox', reason: 'blocked' });

  write('mytool.toml', `${PLAIN}ecko = "> "`);
  await deck.shows('mytool.toml: history.ecko: There is no such key');
  expect(await send(fleet, 'other', 'still served')).toMatchObject({ status: 'delivered' });

  write('mytool.toml', PLAIN);
  expect(await receipt(fleet, held.id, '--wait', '30s')).toMatchObject({ status: 'delivered' });
  expect(received()).toEqual(['two\nlines']);
  expect(await deck.screen()).not.toContain('no such key');

  const orphan = await send(fleet, 'toy', 'never typed', '--no-type');
  rmSync(join(folder, 'mytool.toml'));
  await deck.shows(/toy .*unknown/);
  expect(await fleet.readback(['retry', orphan.id])).toMatchObject({
    exitCode: 4,
    stdout: expect.stringContaining('no profile for "mytool"'),
  });
  expect(received()).toEqual(['two\nlines']);
});

test('explain agrees with ls where only a status file says that an agent is busy', async () => {
  const { fleet, toy, write } = await startWithMytool();
  const transcript = `[transcript]
folder = ["${fleet.dir}"]
named_in = "*.json"
busy.when.status = "running"
files = "{session}.jsonl"
prompt = { when.role = "user", text = "text" }
`;
  write('mytool.toml', `${PLAIN}\n${transcript}`);
  const [{ pid }] = (await fleet.readback(['ls', '--json'])).json;
  writeFileSync(join(fleet.dir, 'status.json'), JSON.stringify({ pid, session: 'one', status: 'running' }));

  expect((await fleet.readback(['ls', '--json'])).json).toMatchObject([{ state: 'busy' }]);
  for (const flags of [[], ['--as', 'mytool']])
    expect((await fleet.readback(['explain', toy.name, '--json', ...flags])).json).toMatchObject([
      { state: 'busy', rule: 'status-file' },
    ]);
});

test('a profile that gains a transcript proves later sends, while an earlier one is unconfirmed', async () => {
  const { fleet, write, received } = await startWithMytool();
  write('mytool.toml', PLAIN.replace(/^echo = .*/m, 'echo = "never> "'));
  expect(await send(fleet, 'toy', 'first')).toMatchObject({ status: 'unconfirmed' });

  const [{ pid }] = (await fleet.readback(['ls', '--json'])).json;
  writeFileSync(join(fleet.dir, 'status.json'), JSON.stringify({ pid, session: 'mytool' }));
  const transcript = `[transcript]
folder = ["${fleet.dir}"]
named_in = "*.json"
files = "{session}.jsonl"
prompt = { when.role = "user", text = "text" }
`;
  const path = join(fleet.dir, 'mytool.jsonl');
  writeFileSync(path, '{"role":"user","text":"older"}\n');
  write('mytool.toml', `${PLAIN}\n${transcript}`);
  await fleet.readback(['wait', 'toy']);
  const sending = send(fleet, 'toy', 'second');
  await expect.poll(received).toContain('second');
  writeFileSync(path, '{"role":"user","text":"second"}\n', { flag: 'a' });

  const { id } = await sending;
  expect(await receipt(fleet, id)).toMatchObject({ status: 'delivered', evidence: { kind: 'transcript' } });
});

test('doctor names each bad file, and the other agents work on', async () => {
  const { fleet, folder, write } = await startWithMytool();
  await fleet.standIn('other', 'claude');
  write('../config.toml', '[agents.latin]\nif_busy = "queue"');
  write('claude.toml', '[rules\n');
  write('latin.toml', Buffer.from('label = "caf\xe9"', 'latin1'));
  write('My Tool.toml', PLAIN);
  write('.#mytool.toml', 'an editor keeps this');
  write('mytool.toml', `${PLAIN}\n[rules.slow]\nin = "box"\nmatch = '/^(─+)+x/'`);
  write('second.toml', 'extends = "claude"');
  symlinkSync('nowhere', join(folder, 'link.toml'));

  const { json, exitCode } = await fleet.readback(['doctor', '--json']);
  const found = json.filter(({ check }) => check === 'profile');
  expect(found.map(({ status, detail }) => `${status} ${detail.replace(`${folder}/`, '')}`)).toEqual([
    expect.stringMatching(/^broken My Tool\.toml: Name it KIND\.toml/),
    expect.stringMatching(/^broken claude\.toml: line 1: .* The built-in claude is used/),
    expect.stringMatching(/^broken latin\.toml: It cannot be read as UTF-8/),
    expect.stringMatching(/^broken link\.toml: It is a link to nothing/),
    expect.stringMatching(/^broken mytool\.toml: rules\.slow\.match: A pattern takes too long/),
    'ok second.toml',
  ]);
  expect(exitCode).toBe(1);
  expect(await send(fleet, 'other', 'hello')).toMatchObject({ status: 'delivered' });
  expect(await send(fleet, 'toy', 'hello')).toMatchObject({ status: 'inbox', reason: 'unknown' });
});

test('a detached courier finds the profiles beside a named config, and follows an edit', async () => {
  const { fleet, received } = await startWithMytool();
  const [config, profile] = ['named/my.toml', 'named/agents/mytool.toml'].map((path) =>
    join(fleet.dir, path),
  );
  mkdirSync(join(fleet.dir, 'named/agents'), { recursive: true });
  writeFileSync(config, '');
  writeFileSync(profile, PLAIN.replace('[rules]', '[rules]\nlogin = "mytool 1.0"'));
  const env = { READBACK_CONFIG: config, READBACK_COURIER: undefined };
  expect((await fleet.readback(['send', 'toy', 'later'], { env })).exitCode).toBe(4);
  await expect
    .poll(() => readFileSync(join(fleet.env.READBACK_HOME, 'courier.log'), 'utf8'))
    .toContain('on duty');
  writeFileSync(profile, PLAIN);
  await expect.poll(received).toEqual(['later']);
});

test('an MCP server that is already running finds a new profile', async () => {
  const { fleet, write } = await startWithMytool();
  const { call } = await connect(fleet);
  const listed = async () => JSON.stringify(await call('list_agents'));
  expect(await listed()).not.toContain('mytool');
  write('mytool.toml', PLAIN);
  expect(await listed()).toContain('mytool');
});

test.skipIf(lacksSshd)('a kind that only a host has is listed, sent to and heard from', async () => {
  const { here, there } = await startHosts();
  const { write, received } = await startWithMytool(there);
  write('mytool.toml', PLAIN);
  expect((await here.readback(['ls', '--json'])).json).toMatchObject([
    { name: 'build1:toy', kind: 'mytool' },
  ]);
  expect(await here.readback(['ask', 'build1:toy', 'hello'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Done.'),
  });
  expect(received()).toEqual(['hello']);
});

test('profile show prints a built-in file, even into the file that mends it', async () => {
  const { fleet, write } = await startWithMytool();
  write('grok.toml', '');
  const { stdout } = await fleet.readback(['profile', 'show', 'grok']);
  expect(stdout).toBe(readFileSync('src/agents/profiles/grok.toml', 'utf8'));
  expect(await fleet.readback(['profile', 'show', 'clod'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('The kinds are claude, '),
  });
});
