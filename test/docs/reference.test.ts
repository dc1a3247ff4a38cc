import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { referencePages } from '../../scripts/reference/pages.ts';
import { REAL_AGENTS } from '../real/agents.ts';

const pages = referencePages(REAL_AGENTS);

test.each(Object.keys(pages))(
  'docs/reference/%s.md is up to date (`npm run reference` writes it)',
  async (name) => {
    await expect(await pages[name]()).toMatchFileSnapshot(`../../docs/reference/${name}.md`);
  },
);

test('every page of the reference has a generator', () => {
  const generated = [...Object.keys(pages), 'endings'].map((name) => `${name}.md`);
  expect(generated).toEqual(expect.arrayContaining(readdirSync('docs/reference')));
});
