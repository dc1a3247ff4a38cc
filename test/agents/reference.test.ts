import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { profileReference } from '../../scripts/profile-reference.ts';

test('the reference of profile keys is up to date (run this test with -u to write it)', async () => {
  await expect(profileReference()).toMatchFileSnapshot('../../docs/reference/profiles.md');
});

test('the walkthrough shows the example profile that the tests run', () => {
  expect(readFileSync('docs/adding-an-agent.md', 'utf8')).toContain(
    readFileSync('examples/mytool.toml', 'utf8'),
  );
});
