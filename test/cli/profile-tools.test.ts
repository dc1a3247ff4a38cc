import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explainFrame } from '../../src/machines/local/explain.ts';
import { parseRows } from '../../src/system/ansi/rows.ts';
import { captured, FRAMES, RULE } from '../agents/frames.ts';
import { startFleet } from '../rig/fleet.ts';
import { builtIn } from '../rig/profiles.ts';

test('every frame of an agent has one winning match, and each row has its number on the screen', () => {
  const wrong = [...FRAMES].filter(([, frame]) => {
    const { kind, rule, matches } = explainFrame(builtIn, frame).explanation;
    // Kilo's stray brace is read as a space.
    const screen = parseRows(frame.ansi).map(({ text }) =>
      kind === 'kilo' ? text.replace(/^\}/, ' ') : text,
    );
    const winners = matches.filter(({ wins }) => wins).map(({ name }) => name);
    const rows = matches.flatMap((match) => match.rows).filter(({ text }) => /\w/.test(text));
    return (
      kind !== null &&
      (winners.join() !== rule || rows.some(({ number, text }) => !screen[number - 1]?.includes(text)))
    );
  });
  expect(wrong.map(([name]) => name)).toEqual([]);
});

test('the matches that lose are listed too', () => {
  const ansi = ['❯ go', '', '✻ Thinking… (3s)', '', RULE, '❯ ', RULE, '  esc to interrupt', ''].join('\n');
  const { pane } = captured('cursor/idle-after-reply');
  const { matches } = explainFrame(builtIn, { ansi, pane, argv: 'mytool' }, 'claude').explanation;
  expect(matches.map(({ type, rows, wins }) => [type, rows.map(({ number }) => number), wins])).toEqual([
    ['box', [5, 6, 7], false],
    ['widget', [3], true],
    ['rule', [8], false],
  ]);
});

test("any pane is saved, and checked against a user's profile once it is labelled", async () => {
  const fleet = await startFleet();
  const pane = await fleet.open('tool', ['sh', '-c', `printf '%s\\n' ${RULE} '❯ hello' ${RULE}; exec cat`]);
  await pane.shows('hello');
  const [frames, agents] = [join(fleet.dir, 'frames'), join(fleet.env.HOME, '.config/readback/agents')];
  mkdirSync(agents, { recursive: true });
  writeFileSync(join(agents, 'mytool.toml'), 'extends = "claude"\n[process]\nnames = ["mytool"]\n');
  writeFileSync(join(agents, 'broken.toml'), 'extends =\n');
  const file = join(frames, 'draft.json');
  const check = (kind = 'mytool') => fleet.readback(['profile', 'check', kind, frames]);
  const label = (state: string) =>
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), expect: { state } }));

  expect((await fleet.readback(['explain', 'tool', '--save', file])).exitCode).toBe(0);
  expect((await fleet.readback(['explain', '--frame', file, '--as', 'mytool'])).stdout).toMatch(
    /rule text-in-box → draft \(wins\)\n +1 .*\n +2 {2}❯ hello/,
  );
  expect(await check()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('"expect"') });
  label('idle');
  expect(await check()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('draft.json: state is draft (text-in-box), not idle'),
  });
  label('draft');
  expect(await check()).toMatchObject({ exitCode: 0, stdout: '1 passed, 0 failed\n' });
  expect(await check('broken')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('broken.toml'),
  });
});

test('a mend that loses the paste markers is told the key, and `profile check` warns of an idle key', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'codex');
  const agents = join(fleet.env.HOME, '.config/readback/agents');
  mkdirSync(agents, { recursive: true });
  writeFileSync(join(agents, 'codex.toml'), 'input.markers = false\ndialog.permission = false\n');

  const { json } = await fleet.readback(['send', 'api', 'word '.repeat(300).trim(), '--json']);
  const advice = String.raw`"[Pasted Content 1499 chars]". If that is a folded paste, add input.markers.chars = '/^\[PastedContent([\d.,]+)chars\]$/'`;
  expect(json).toMatchObject([{ status: 'inbox', detail: expect.stringContaining(advice) }]);
  expect(agent.received()).toEqual([]);
  expect((await fleet.readback(['explain', 'api'])).stdout).toContain(
    `missed input.markers: no marker describes ${advice}`,
  );
  expect(await fleet.readback(['profile', 'check', 'codex'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('warning: dialog.allow: It does nothing without `permission`.'),
  });
});
