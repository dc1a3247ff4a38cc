import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { blocksOf, readersShell } from './page.ts';

// test/plans/examples.test.ts runs the plan of the cron recipe, and test/plans/managers.test.ts a manager.

const recipe = (name: string) => blocksOf('recipes.md').find(({ file }) => file === name).text;

test('the review loop passes a review to the author, and ends on approval', async () => {
  const fleet = await startFleet();
  const [author, reviewer] = await Promise.all([
    fleet.standIn('author', 'claude', { turns: [] }),
    fleet.standIn('reviewer', 'claude', { turns: [{ reply: 'Line $(3) is wrong.' }, { reply: 'APPROVED' }] }),
  ]);
  const shell = readersShell(fleet, { npm: ['true'] });

  const { exitCode, stderr } = await shell.run(recipe('review.sh'));

  expect(exitCode, stderr).toBe(0);
  expect(author.received()).toEqual(['Mend these points: Line $(3) is wrong.']);
  expect(reviewer.received()).toHaveLength(2);
});

test('the config for a phone posts a test notice', async () => {
  const posts: string[] = [];
  const server = createServer(async (request, response) => {
    posts.push(`${request.url} ${await text(request)}`);
    response.end();
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const fleet = await startFleet();
  const folder = join(fleet.env.HOME, '.config/readback');
  mkdirSync(folder, { recursive: true });
  const local = `url = "http://127.0.0.1:${server.address().port}/topic"`;
  writeFileSync(join(folder, 'config.toml'), recipe('config.toml').replace(/^url = .*/m, local));

  expect((await fleet.readback(['alarms', '--test'])).exitCode).toBe(0);
  expect(posts).toEqual([expect.stringMatching(/^\/topic .*test/)]);
});
