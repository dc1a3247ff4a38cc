// A person writes in a windowed editor, and the agent's screen may not say so.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { send } from '../rig/mail.ts';
import { realAgent } from './agents.ts';
import { startTeam } from './team.ts';

const THEIRS = 'Words of my own';
/** As `code --wait`: it draws nothing, and returns once the person has saved and closed the file. */
const EDITOR = `#!/bin/sh
for file; do :; done
touch "$HOME/opened"
until [ -e "$HOME/closed" ]; do sleep 0.1; done
printf '${THEIRS}' > "$file"
`;

/** The agents that go on showing an empty box, and the keys that open their editor. */
const OPENING_KEYS = {
  codex: ['C-g'],
  gemini: ['C-g'],
  pi: ['C-g'],
  qwen: ['C-x'],
  grok: ['/edit-prompt', 'Enter'],
};

test.for(Object.entries(OPENING_KEYS))('%s gets no byte while its editor is open', async ([kind, keys]) => {
  const { fleet, hire } = await startTeam();
  await writeFile(join(fleet.dir, 'code'), EDITOR, { mode: 0o755 });
  const editor = join(fleet.dir, 'code');
  const agent = await hire(kind, realAgent(kind), { env: { EDITOR: editor, VISUAL: editor } });
  const listing = async () => (await fleet.readback(['ls', '--json'])).json[0];
  await agent.prompt('Hello there');
  await agent.shows('Understood');
  await agent.becomes('idle');
  for (const key of keys) {
    await agent.press(key);
    if (key.startsWith('/')) await agent.shows(`❯ ${key}`);
  }
  await expect.poll(() => existsSync(join(agent.home, 'opened'))).toBe(true);

  const writes = await fleet.countWrites();
  await expect
    .poll(listing, { interval: 300 })
    .toMatchObject({ state: 'blocked', question: expect.stringContaining('editor') });
  expect(await send(fleet, kind, 'Run the tests')).toMatchObject({ status: 'inbox', reason: 'blocked' });
  expect(await writes()).toBe(0);

  await writeFile(join(agent.home, 'closed'), '');
  await expect.poll(listing, { interval: 300 }).toMatchObject({ state: 'draft', draft: THEIRS });
});
