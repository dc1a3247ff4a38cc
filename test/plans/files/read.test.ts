import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPlan } from '../../../src/plans/files/read.ts';
import { scratchFolder } from '../../rig/folder.ts';

function read(toml: string | Buffer, files: Record<string, string | Buffer> = {}) {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'briefs'));
  for (const [name, text] of Object.entries({ 'night.toml': toml, ...files }))
    writeFileSync(join(folder, name), text);
  return readPlan(join(folder, 'night.toml'));
}

const step = (name: string, more = '') => `[steps.${name}]\nto = "api"\ntext = "Go"\n${more}\n`;
const chain = (length: number) =>
  Array.from({ length }, (_, n) => step(`s${n}`, n + 1 < length ? `after = "s${n + 1}"` : '')).join('');

test('steps come after those that they wait for or quote, with the settings of the top', async () => {
  const plan = await read(
    `due = "06:00"
    [agents.api]
    command = ["claude", "--name", "a b"]
    cwd = "~/$&"
    [steps.last]
    to = ["api", "web"]
    file = "briefs/last.md"
    recover = false
    ${step('first', 'due = "2h"')}`,
    { 'briefs/last.md': '{{ answer.first }} in {{ user.name }}\n' },
  );
  expect(plan).toMatchObject({
    name: 'night',
    agents: [{ name: 'api', command: "claude --name 'a b'", cwd: join(homedir(), '$&') }],
    steps: [
      { name: 'first', due: '2h', recover: true, after: [] },
      {
        name: 'last',
        due: '06:00',
        recover: false,
        after: ['first'],
        text: '{{ answer.first }} in {{ user.name }}',
      },
    ],
  });
});

test.each([
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
  ['CR', (text: string) => text.replaceAll('\n', '\r')],
  ['a byte order mark', (text: string) => `\ufeff${text}`],
  ['UTF-16', (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('a plan and its brief read the same with %s', async (_, save) => {
  const toml = '[steps."café"]\nto = "api"\nfile = "brief.md"\ncheck = """\nmake\nmake test"""\n';
  expect((await read(save(toml), { 'brief.md': save('Één\ntwee\n') })).steps).toMatchObject([
    { name: 'café', text: 'Één\ntwee', check: 'make\nmake test' },
  ]);
});

test.each([
  [step('a', 'afer = "b"'), 'steps.a.afer: There is no such key here. Did you mean "after"?'],
  [step('a', 'host = "build1"'), 'steps.a.host: There is no such key here. Move it to the top'],
  ['[step.a]\nto = "api"', 'step: There is no such key here. Did you mean "steps"?'],
  [`[agents.api]\ncmd = "claude"\n${step('a')}`, 'agents.api.command: Write the command'],
  [
    step('build') + step('b', 'after = ["biuld"]'),
    'steps.b.after: There is no step "biuld". Did you mean "build"?',
  ],
  [step('a', 'after = "constructor"'), 'steps.a.after: There is no step "constructor"'],
  ['[steps.a]\nto = "api"\ntext = "{{answer.b}}"', 'steps.a.text: There is no step "b"'],
  [
    step('a', 'after = "b"') + step('b', 'after = "a"'),
    'steps.b.after: These steps wait in a circle: a → b → a.',
  ],
  [step('a', 'after = "a"'), 'a → a'],
  [
    '[steps.a]\nto = "api"\nfile = "briefs/a.md"',
    /steps\.a\.file: Cannot read .*briefs\/a\.md: there is no such file/,
  ],
  [step('a', 'file = "briefs"'), 'steps.a: Give its brief in either "text" or "file".'],
  ['[steps."a b"]\ntext = "Go"', 'steps."a b".to: Name the agent'],
  [`due = 06:00:00\n${step('a')}`, 'due: Write a time of day such as "06:00"'],
  [step('a', 'at = "6 pm"'), 'steps.a.at: Write a time'],
  [step('a', 'recover = "no"'), 'steps.a.recover: Write true or false'],
  ['[[steps]]\nto = "api"', 'steps: Write a table with a name of its own'],
  ['[steps]', 'steps: There are none.'],
  [step('__proto__') + step('a'), 'steps.__proto__: '],
  [step('a') + step('a'), 'line 5, column'],
  ['[steps.a]\nto = “api”', 'line 2, column 6'],
])('a fault is refused with its place: %#', async (toml, words) => {
  await expect(read(toml)).rejects.toThrow(words);
  await expect(read(toml)).rejects.toMatchObject({ code: 'bad-plan', exitCode: 2 });
});

test('a name is the same however its accents were saved', async () => {
  const { steps } = await read(step('"cafe\u0301"') + step('b', 'after = "caf\u00e9"'));
  expect(steps[1].after).toEqual([steps[0].name]);
});

test('a chain of 10,000 steps is put in order, and one more is refused', async () => {
  expect((await read(chain(10_000))).steps[0].name).toBe('s9999');
  await expect(read(chain(10_001))).rejects.toThrow('the limit is 10,000');
});

test('steps that are named by a number keep their place in the file', async () => {
  const names = ['setup', '09', '10', '"step 3"', '2'];
  const { steps } = await read(names.map((name) => step(name, 'check = "sleep 1 # \\u0041"')).join(''));
  expect(steps.map(({ name }) => name)).toEqual(['setup', '09', '10', 'step 3', '2']);
  expect(steps[0].check).toBe('sleep 1 # A');
});
