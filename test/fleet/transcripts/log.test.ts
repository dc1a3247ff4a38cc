import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { opencodeFormat } from '../../../src/agents/transcripts/opencode.ts';
import { logAt } from '../../../src/fleet/transcripts/log.ts';
import { Transcript } from '../../../src/fleet/transcripts/read.ts';

const opencodeTranscript = opencodeFormat({});

const TABLES = `
  PRAGMA journal_mode = WAL;
  CREATE TABLE session (id text PRIMARY KEY, revert text);
  CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, data text);
  CREATE TABLE part (id text PRIMARY KEY, message_id text, data text);`;

const row = (time: number, data: object, text: string) => `
  INSERT INTO message VALUES ('m${time}', 's', ${time}, '${JSON.stringify(data)}');
  INSERT INTO part VALUES ('p${time}', 'm${time}', '${JSON.stringify({ type: 'text', text })}');`;
const prompt = (time: number, text: string) => row(time, { role: 'user' }, text);
const answer = (time: number, parent: number) =>
  row(time, { role: 'assistant', parentID: `m${parent}` }, 'Done.');

function store() {
  const folder = mkdtempSync(join(tmpdir(), 'rb-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'opencode.db');
  const path = `${file}#s`;
  const log = logAt(opencodeTranscript, path);
  const run = (sql: string) => {
    const db = new DatabaseSync(file);
    db.exec(sql);
    db.close();
  };
  const promptsFrom = (offset: number) =>
    [...log.from(offset)].flatMap(({ line }) => {
      const [event] = opencodeTranscript.decoder()(JSON.parse(line));
      return event.is === 'prompt' ? event.text : [];
    });
  const files = () =>
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name)).toString('base64')]);
  return { file, path, log, run, promptsFrom, files };
}

test('a row counts only once its message has left the queue', () => {
  const { log, run, promptsFrom } = store();
  run(TABLES + prompt(10, 'first') + answer(11, 10));
  const mark = log.end();
  // The turn takes one more step for the first message.
  run(prompt(20, 'second') + prompt(21, 'third') + answer(22, 10));
  expect(promptsFrom(mark)).toEqual([]);
  run(answer(30, 21));
  expect(promptsFrom(mark)).toEqual(['second', 'third']);
});

test('a long conversation is read whole, a page at a time', () => {
  const { run, promptsFrom } = store();
  const times = Array.from({ length: 45 }, (_, n) => 2 * n);
  run(TABLES + times.map((time) => prompt(time, `${time}`) + answer(time + 1, time)).join(''));
  expect(promptsFrom(0)).toEqual(times.map(String));
});

test('reading makes no file and changes none, with a journal or without', () => {
  const { file, run, promptsFrom, files } = store();
  run(TABLES + prompt(10, 'first') + answer(11, 10));
  const closed = files();
  expect(promptsFrom(0)).toEqual(['first']);
  expect(files()).toEqual(closed);

  const writer = `new (require('@photostructure/sqlite').DatabaseSync)(process.argv[1]).exec(process.argv[2]);
    process.kill(process.pid, 'SIGKILL')`;
  spawnSync(process.execPath, ['-e', writer, file, prompt(20, 'second') + answer(21, 20)]);
  const killed = files();
  expect(killed).toHaveLength(3);
  expect(promptsFrom(0)).toEqual(['first', 'second']);
  expect(files()).toEqual(killed);
});

test('a store that is missing, has other tables or is locked cannot be read', () => {
  const { file, path, run } = store();
  expect(new Transcript(opencodeTranscript, path).condition()).toBe('unreadable');
  run('CREATE TABLE event (data text)');
  expect(new Transcript(opencodeTranscript, path).condition()).toBe('unreadable');
  run(TABLES + prompt(10, 'first') + answer(11, 10));
  expect(new Transcript(opencodeTranscript, path).condition()).toBe('known');
  const holder = new DatabaseSync(file);
  onTestFinished(() => holder.close());
  holder.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
  expect(new Transcript(opencodeTranscript, path).condition()).toBe('unreadable');
});
