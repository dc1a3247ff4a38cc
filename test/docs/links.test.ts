import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/esbuild.ts';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const prose = (path: string) => read(path).replace(/^```[\s\S]*?^```$/gm, '');

function filesIn(folder: string, ending: RegExp) {
  const files = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' });
  return files.filter((file) => ending.test(file)).map((file) => join(folder, file));
}

/** As GitHub names them. */
function anchorsOf(path: string) {
  const headings = prose(path).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

const PAGES = ['README.md', 'CHANGELOG.md', 'test/screens/README.md', ...filesIn('docs', /\.md$/)];

test('every link of the manual leads to a file, and to a heading in it', () => {
  const broken = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      const leads = existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return leads ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('every page that the source names exists', () => {
  const named = filesIn('src', /\.(ts|toml)$/)
    .filter((file) => !file.startsWith('src/demo/'))
    .flatMap((file) => read(file).match(/\bdocs\/[\w/-]+\.md/g) ?? []);
  expect(named).not.toEqual([]);
  expect(named.filter((page) => !PAGES.includes(page))).toEqual([]);
});
