import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { startFleet } from '../../rig/fleet.ts';

test("lsof gets the system's folders and a UTF-8 locale, which a service may lack", async () => {
  const { dir } = await startFleet();
  writeFileSync(join(dir, 'lsof'), '#!/bin/sh\necho "n/$PATH $LC_CTYPE $LC_ALL"', { mode: 0o755 });
  const module = JSON.stringify(new URL('../../../src/system/processes/processes.ts', import.meta.url));
  const script = `import(${module}).then(({ openFilesOf }) => console.log(openFilesOf([1]).join()))`;

  const { stdout } = await execa(process.execPath, ['--import', 'tsx', '-e', script], {
    env: { PATH: dir, LC_ALL: 'C', READBACK_PROCESSES: 'ps' },
  });

  expect(stdout).toMatch(/:\/bin:\/usr\/bin:\/usr\/sbin (C\.)?UTF-8 $/);
});
