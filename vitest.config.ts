import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { patchInk } from './scripts/patch-ink.ts';
import { LIMIT_MS } from './test/real/wait.ts';

// Tests wait on conditions, so a long limit costs nothing until one fails.
const limits = {
  testTimeout: 90_000,
  hookTimeout: 90_000,
  expect: { poll: { timeout: 30_000, interval: 100 } },
};

// A test may have to launch its agent, which can take a minute on a busy machine.
const agentLimits = {
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: LIMIT_MS, interval: 60 } },
};

// An install from git fetches the build tools and builds.
const npmLimits = { testTimeout: 600_000, hookTimeout: 600_000 };

// The component tests run Ink with the patches that it is bundled with.
const INK = /\/node_modules\/ink(-testing-library)?\//;
const patchedInk = {
  name: 'patch-ink',
  load: (path: string) => (INK.test(path) ? patchInk(readFileSync(path, 'utf8'), path) : null),
};

export default defineConfig({
  test: {
    globalSetup: 'test/rig/build.ts',
    maxWorkers: 4,
    projects: [
      {
        plugins: [patchedInk],
        test: {
          name: 'core',
          server: { deps: { inline: [INK] } },
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: ['test/{real,install,release}/**'],
          setupFiles: 'test/rig/seed.ts',
          // Importing the source anew for each file took a tenth of the run.
          isolate: false,
          restoreMocks: true,
          ...limits,
        },
      },
      {
        test: {
          name: 'agents',
          include: ['test/real/*.test.ts'],
          globalSetup: 'test/real/install.ts',
          ...agentLimits,
        },
      },
      {
        test: {
          name: 'slow',
          include: ['test/real/slow/*.test.ts'],
          globalSetup: 'test/real/install.ts',
          ...agentLimits,
        },
      },
      {
        test: {
          name: 'release',
          include: ['test/release/*.test.ts'],
          globalSetup: 'test/release/build.ts',
          ...limits,
        },
      },
      { test: { name: 'install', include: ['test/install/*.test.ts'], ...limits, ...npmLimits } },
    ],
  },
});
