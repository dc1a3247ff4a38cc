import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { decode } from '../../../src/system/files/text-file.ts';
import { startFleet } from '../../rig/fleet.ts';

const CLEAN = 'Café plan\n\tship 日本語 🚀\n\ndone';
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const SAVED = {
  'a BOM': Buffer.from(`\ufeff${CLEAN}\n`),
  CRLF: Buffer.from(`${CLEAN}\n\n`.replaceAll('\n', '\r\n')),
  'old Mac line ends': Buffer.from(CLEAN.replaceAll('\n', '\r')),
  'UTF-16LE': utf16(CLEAN.replaceAll('\n', '\r\n')),
  'UTF-16BE': utf16(CLEAN).swap16(),
  'a coloured log': Buffer.from(
    `\x1b]0;title\x07\x1b[1;31m${CLEAN.replace('plan', '\x1b[0m\x1b(Bplan\x1b[K')}\x07`,
  ),
  'a paste-end code': Buffer.from(CLEAN.replace('ship', '\x1b[201~\x03ship')),
};

test('a brief arrives as the clean file does, however it was saved, in a C locale too', async () => {
  const fleet = await startFleet();
  mkdirSync(join(fleet.dir, 'my briefs'));
  for (const [index, [form, bytes]] of Object.entries(SAVED).entries()) {
    const agent = await fleet.standIn(`mgr-${index}`, 'claude');
    const path = join(fleet.dir, 'my briefs', `${form}.md`);
    writeFileSync(path, bytes);
    const [args, input] = index % 2 ? [['-f', path]] : [[], bytes];
    const { exitCode } = await fleet.readback(['send', agent.name, ...args], {
      input,
      env: { LANG: 'C', LC_ALL: 'C' },
    });
    expect({ form, exitCode, received: agent.received() }).toEqual({ form, exitCode: 0, received: [CLEAN] });
  }
});

const hex = (digits) => Buffer.from(digits, 'hex');
const NOT_UTF8 = /^brief.md cannot be read as UTF-8.*iconv/;

test.each([
  ['Latin-1', 'bad-encoding', NOT_UTF8, Buffer.from('Le café est prêt, et déjà très chaud.', 'latin1')],
  ['Shift_JIS', 'bad-encoding', NOT_UTF8, hex('82b182f182c982bf82cd814182b182ea82cd8365')],
  ['ISO-2022-JP', 'bad-encoding', /ISO-2022.*iconv/, Buffer.from('\x1b$B$3$s$K$A$O\x1b(B')],
  ['UTF-16 with no BOM', 'binary', /save it as UTF-8/, Buffer.from('no mark here', 'utf16le')],
  ['UTF-32', 'bad-encoding', /UTF-32LE.*iconv/, hex('fffe000068000000')],
  ['UTF-16 cut short', 'bad-encoding', /UTF-16LE.*Save it as UTF-8/, hex('fffe680069')],
  ['a PNG', 'binary', /send its path/, hex('89504e470d0a1a0a0000000d49484452')],
])('%s is refused as %s, with the remedy', (_, code, remedy, bytes) => {
  expect(() => decode(bytes, 'brief.md')).toThrow(
    expect.objectContaining({ code, exitCode: 2, message: expect.stringMatching(remedy) }),
  );
});

test.each([
  ['an endless pipe', 'yes | "$@"', 'too-long'],
  ['an endless device', '"$@" -f /dev/zero', 'binary'],
  ['random bytes', '{ echo; cat /dev/urandom; } | "$@"', 'binary'],
  ['one byte too many', 'yes | head -c 1048577 > big.md; "$@" -f big.md', 'too-long'],
  ['a folder', '"$@" -f .', 'bad-file'],
  ['an argument that is not UTF-8', `"$@" "$(printf 'caf\\351')"`, 'bad-encoding'],
])('%s is refused, and nothing is typed', async (_, script, error) => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  const command = [process.execPath, join(fleet.dist, 'readback.js'), 'send', 'mgr', '--json'];
  const options = { cwd: fleet.dir, env: fleet.env, extendEnv: false, reject: false };
  const { exitCode, stdout } = await execa('sh', ['-c', script, 'sh', ...command], options);
  expect([exitCode, JSON.parse(stdout).error, agent.bytes()]).toEqual([2, error, '']);
});

test('a saved frame reads the same as UTF-16 with CRLF', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  await agent.draft('déjà vu');
  const input = utf16(JSON.stringify(await agent.frame(), null, 1).replaceAll('\n', '\r\n'));
  const { json } = await fleet.readback(['explain', '--frame', '-', '--json'], { input });
  expect(json).toMatchObject([{ state: 'draft', draft: 'déjà vu' }]);
});
