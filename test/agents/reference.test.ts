import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('the walkthrough shows the example profile that the tests run', () => {
  expect(readFileSync('docs/adding-an-agent.md', 'utf8')).toContain(
    readFileSync('examples/mytool.toml', 'utf8'),
  );
});
