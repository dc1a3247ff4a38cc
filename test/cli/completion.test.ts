import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { expectedAt } from '../../src/cli/completion/expected.ts';
import { splitLine } from '../../src/cli/completion/line.ts';
import { createProgram } from '../../src/cli/program.ts';
import { shellQuote } from '../../src/system/text.ts';
import { startFleet } from '../rig/fleet.ts';

function offered(line: string) {
  const { kept, from } = expectedAt(createProgram(), splitLine(line).words);
  return Array.isArray(from) ? from.map(({ value }) => kept + value) : `${kept}<${from}>`;
}

test.each([
  ['readback -L send peek ', '<targets>'],
  ["readback send --from 'a b' api,w", 'api,<targets>'],
  ['readback log --to=', '--to=<targets>'],
  ['readback send api ', []],
  ['readback send api -- -', []],
  ['readback name api ', []],
  ['readback forget ', '<targets>'],
  ['readback cancel k3f9x2 ', '<open-ids>'],
  ['readback send api --after ', '<ids>'],
  ['readback send api -f ', '<files>'],
  ['readback run ', '<files>'],
  ['readback report --plan ', '<plans>'],
  ['readback cancel --plan=', '--plan=<plans>'],
  ['readback send --if-busy ', ['queue', 'inbox']],
  ['readback wait --for idle,', expect.arrayContaining(['idle,blocked'])],
  ['readback send -', expect.arrayContaining(['--due', '-f', '--json'])],
])('%s', (line, expected) => {
  expect(offered(line)).toEqual(expected);
});

test('what only another readback uses is not offered', () => {
  expect(offered('readback ')).not.toContain('rpc');
  expect(offered('readback courier --')).not.toContain('--detached');
});

const ODD_NAME = 'odd `touch ran` it\'s "(x)" *!;&';
const SHELLS = {
  bash: { argv: ['bash', '--norc', '-i'], load: 'eval "$(readback completion bash)"' },
  zsh: { argv: ['zsh', '-f'], load: 'autoload compinit; compinit -uD; eval "$(readback completion zsh)"' },
  fish: { argv: ['fish', '--no-config'], load: 'readback completion fish | source' },
};

for (const [shell, { argv, load }] of Object.entries(SHELLS)) {
  // In CI a missing shell is a failure.
  const isMissing = execaSync(shell, ['-c', 'true'], { reject: false }).failed && !process.env.CI;

  test.skipIf(isMissing)(`${shell} takes a quoted word as text`, () => {
    const words = [ODD_NAME, "a\\'; echo ran; '", 'end\\', '=ls', '%self', '$HOME', '~', ''];
    const { stdout } = execaSync(shell, ['-c', `printf '[%s]' ${words.map(shellQuote).join(' ')}`]);
    expect(stdout).toBe(words.map((word) => `[${word}]`).join(''));
  });

  test.skipIf(isMissing)(`${shell} completes commands, flags, agents, groups, ids and files`, async () => {
    const fleet = await startFleet();
    const file = (name: string) => join(fleet.dir, name);
    const [web] = await Promise.all([fleet.standIn('web', 'claude'), fleet.standIn(ODD_NAME, 'claude')]);
    const [{ id }] = (await fleet.readback(['send', 'web', 'Later', '--at', '1h', '--json'])).json;
    const [listed] = (await fleet.readback(['peek', web.pane, '--json'])).json;
    mkdirSync(file('state/hosts'));
    writeFileSync(file('state/hosts/build1.json'), JSON.stringify({ seenAt: 0, agents: [listed] }));
    writeFileSync(file('config.toml'), '[groups]\nfront = ["web"]\n[hosts.build1]');
    writeFileSync(file('brief.md'), '');
    // Any other command only writes down its arguments, as the shell passed them.
    const real = [process.execPath, join(fleet.dist, 'readback.js')].map(shellQuote).join(' ');
    const script = `[ "$1" = completion ] && exec ${real} "$@"\n(printf '[%s]' "$@"; echo) >> ${file('runs')}`;
    mkdirSync(file('path'));
    writeFileSync(file('path/readback'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    writeFileSync(file('runs'), '');
    const env = { PATH: `${file('path')}:${fleet.env.PATH}`, READBACK_CONFIG: file('config.toml') };
    const pane = await fleet.open('shell', argv, { env });
    await pane.type(`${load}; echo lo''aded\r`);
    await pane.shows('loaded');

    const cases = [
      ['sen\t--if-b\tq\tweb,@f\t', ['send', '--if-busy', 'queue', 'web,@front']],
      ['peek od\t', ['peek', ODD_NAME]],
      ["peek 'od\t", ['peek', ODD_NAME]],
      ['log --to=build1:w\t', ['log', '--to=build1:web']],
      ['cancel \t', ['cancel', id]],
      ['ask web --file=bri\t', ['ask', 'web', '--file=brief.md']],
    ] as const;
    const runs = () => readFileSync(file('runs'), 'utf8').split('\n').slice(0, -1);
    for (const [index, [keys, words]] of cases.entries()) {
      await pane.type(`readback ${keys}\r`);
      await expect.poll(() => runs()[index]).toBeDefined();
      expect(runs()[index]).toBe(words.map((word) => `[${word}]`).join(''));
    }
    expect(existsSync(file('ran'))).toBe(false);
  });
}
