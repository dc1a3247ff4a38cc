import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { blocksOf, readersShell } from './page.ts';

const ID = /(?<=\(|as |read |answered {2})[a-z0-9]{6}(?=[,.]| {2}|$)/gm;
const POEM = 'The window closes, but the work goes on.\n';

/** Without what differs from one run to the next: ids, ages and times of day. */
const steady = (output: string) =>
  output
    .trim()
    .replace(ID, 'ID')
    .replace(/\b\d+(\.\d)?s\b|\d\d:\d\d/g, 'TIME');

test('every command of the tutorial prints what the page shows', async () => {
  const fleet = await startFleet();
  const poet = fleet.unstartedStandIn('claude', {
    turns: [
      { reply: 'Detached' },
      { reply: POEM.trim() },
      { reply: 'Attach again, and nothing has been lost.' },
      { reply: 'It is about work that goes on.', appends: { 'poem.txt': POEM } },
      { reply: 'Out now: "Detached".' },
    ],
  });
  const shell = readersShell(fleet, { claude: poet.argv });
  /** From the page's ids to this run's. */
  const ids = new Map<string, string>();

  async function outputOf(command: string) {
    const { stdout } = await shell.run(command.replace(/\w+/g, (word) => ids.get(word) ?? word));
    // The rig's state folder is not the default one, so the read command names a script there.
    return stdout.replaceAll(fleet.env.HOME, '/home/you').replace(`${fleet.env.READBACK_HOME}/`, '');
  }

  for (const { language, text, file } of blocksOf('tutorial.md')) {
    if (file) writeFileSync(join(shell.cwd, file), text);
    else expect(language).toBe('console');
    for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      // The keys that `tmux send-keys` typed take a moment to show.
      if (command === 'readback ls') await shell.run('readback wait poet --for draft');
      const printed = await outputOf(command);
      // Off a terminal, `run --wait` first prints a line for each change.
      const last = command.startsWith('readback run') ? printed.slice(printed.search(/^night/m)) : printed;
      expect(steady(last), command).toBe(steady(shown));
      for (const [index, id] of (shown.match(ID) ?? []).entries()) ids.set(id, last.match(ID)[index]);
    }
  }

  expect(poet.received()).toEqual([
    'Think of a title for a poem about tmux',
    'Now give me its first line',
    'Suggest a last line',
    expect.stringContaining('Write the whole poem'),
    expect.stringContaining('this poem: It is about work that goes on.'),
  ]);
  expect(readFileSync(join(shell.cwd, 'poem.txt'), 'utf8')).toBe(POEM);
});
