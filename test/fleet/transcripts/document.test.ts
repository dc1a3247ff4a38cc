import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lookupOf } from '../../../src/fleet/transcripts/locate.ts';
import { Transcript } from '../../../src/fleet/transcripts/read.ts';
import { WorkReader } from '../../../src/fleet/transcripts/work-reader.ts';
import { profileOf } from '../../rig/profiles.ts';

const format = profileOf('cline').transcript;
const PID = 4242;

const said = (role: string, text: string) => ({ role, content: [{ type: 'text', text }], ts: 1798521729287 });
const asked = (text: string) => said('user', `<user_input mode="act">${text}</user_input>`);

function clineHome() {
  const home = mkdtempSync(join(tmpdir(), 'rb-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const writer = { pid: process.pid, pids: [PID], argv: '', title: '', startedAt: 0, cwd: () => home };
  return {
    agent: { ...lookupOf(writer), home, env: {} },
    session(id: string, fields: object, messages: object[] = []) {
      const folder = join(home, '.cline/data/sessions', id);
      const path = join(folder, `${id}.messages.json`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${id}.json`), JSON.stringify({ session_id: id, ...fields }));
      writeFileSync(path, JSON.stringify({ messages }));
      return path;
    },
  };
}

test("only the status file with the agent's own pid counts, though another mentions that number", () => {
  const { agent, session } = clineHome();
  session('other', { pid: 7, status: 'running', prompt: `kill ${PID}` });
  const path = session('own', { pid: PID, status: 'idle' });
  expect([format.locate(agent), format.isBusy(agent)]).toEqual([{ kind: 'process', paths: [path] }, false]);
  session('own', { pid: PID, status: 'running' });
  expect(format.isBusy(agent)).toBe(true);
});

test('a prompt that was cut does not get the answer to the next one', () => {
  const messages = [asked('first'), asked('second'), said('assistant', 'Done.')];
  const path = clineHome().session(
    'own',
    { pid: PID },
    messages.with(1, { ...messages[1], ts: 1798521731000 }),
  );
  const [cut, next] = [0, 1].map((offset) => new WorkReader(format, { path, offset }));
  for (const reader of [cut, next]) reader.readOn();
  expect([cut.isClosed, cut.work.words, next.work.words]).toEqual([true, '', 'Done.']);
});

test('a document that is half rewritten reads as it last did', () => {
  const path = clineHome().session('own', { pid: PID }, [asked('first')]);
  const transcript = new Transcript(format, path);
  const texts = () => transcript.lastSaid(10).map(({ text }) => text);
  expect(texts()).toEqual(['first']);
  writeFileSync(path, '{"messages": [{"ro');
  expect(texts()).toEqual(['first']);
});
