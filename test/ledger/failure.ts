import { expect } from 'vitest';

/** Exit 1, a fixed word for scripts, a remedy for people, and no stack trace. */
export function expectFailure({ exitCode, json, stderr }, error: string, remedy: string) {
  expect({ exitCode, json }).toEqual({
    exitCode: 1,
    json: [{ error, detail: expect.stringContaining(remedy) }],
  });
  expect(stderr).not.toMatch(/^\s+at /m);
}
