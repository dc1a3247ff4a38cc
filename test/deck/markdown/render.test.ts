import fc from 'fast-check';
import { expect, test } from 'vitest';
import { passageRows, passagesOf } from '../../../src/deck/markdown/passages.ts';
import { lineWidth } from '../../../src/deck/text/line.ts';

const rowsOf = (text, width) => passagesOf(text).flatMap((passage) => passageRows(passage, width));
const drawn = (text, width = 40) =>
  rowsOf(text, width).map((row) =>
    row
      .map(({ text }) => text)
      .join('')
      .trimEnd(),
  );

const TABLE =
  '| file | tests | what changed |\n|---|--:|---|\n| `a.ts` | 12 | It now takes a cursor and a limit |';

test('headings, emphasis, code and links lose their markup, and keep their look', () => {
  const text = '## Done\nIt is **very *fast***: see `x_y` and [the docs](http://d.example) \\*';
  expect(drawn(text, 80)).toEqual(['Done', 'It is very fast: see x_y and the docs (http://d.example) *']);
  expect(rowsOf(text, 80).flat()).toEqual(
    expect.arrayContaining([
      { text: 'Done', bold: true, underline: true },
      { text: 'fast', bold: true, italic: true },
      { text: 'x_y', tone: 'cyan' },
    ]),
  );
});

test('lists hang, nest and keep their numbers', () => {
  expect(drawn('3. One that is long enough to wrap\n   - [x] inner\n\n7. Next\n\n> Quoted', 24)).toEqual([
    '3. One that is long',
    '   enough to wrap',
    '   • [x] inner',
    '',
    '7. Next',
    '',
    '│ Quoted',
  ]);
});

test('a task keeps one box in a list with gaps', () => {
  expect(drawn('- [x] done\n\n  More.')).toEqual(['• [x] done', '', '  More.']);
});

test('a table wraps its cells, or becomes a list where it cannot fit', () => {
  expect(drawn(TABLE, 36)).toEqual([
    'file │ tests │ what changed',
    '─────┼───────┼──────────────────────',
    'a.ts │    12 │ It now takes a',
    '     │       │ cursor and a limit',
  ]);
  expect(drawn(TABLE, 24)).toEqual([
    'file: a.ts',
    'tests: 12',
    'what changed: It now',
    'takes a cursor and a',
    'limit',
  ]);
});

test('code, HTML and names with stars or underscores stay as they were written', () => {
  expect(drawn('```sh\n# a *b*\n\nrm *.ts\n```\n\nVec<T> in a_b_c, *.js and *.ts')).toEqual([
    '  # a *b*',
    '',
    '  rm *.ts',
    '',
    'Vec<T> in a_b_c, *.js and *.ts',
  ]);
});

test('long code and a long table are cut into passages that still read as such', () => {
  const code = drawn(`\`\`\`\n${'# **x**\n\n'.repeat(2000)}\`\`\``).filter(Boolean);
  expect(code).toEqual(Array(2000).fill('  # **x**'));
  const table = drawn(`| a | b |\n|-|-|\n${'| 1 | 2 |\n'.repeat(1000)}`);
  expect(table.filter((row) => row === '1 │ 2')).toHaveLength(1000);
});

test('nesting too deep for the parser is shown as it was written', () => {
  expect(drawn(`${'> '.repeat(1990)}end`).join('')).toContain('end');
});

test('whatever the markup, every row fits and no word is lost', () => {
  const pieces = fc.constantFrom(
    '\n',
    '\n\n',
    '- ',
    '1. ',
    '> ',
    '# ',
    '**',
    '`',
    '界 ',
    '  ',
    'word ',
    '---\n',
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 60 }), fc.integer({ min: 30, max: 90 }), (parts, width) => {
      const text = parts.join('');
      expect(Math.max(...rowsOf(text, width).map(lineWidth))).toBeLessThanOrEqual(width);
      expect(drawn(text, width).join('').split('界').length).toBe(text.split('界').length);
    }),
  );
});
