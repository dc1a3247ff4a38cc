import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRows, toSgr } from '../../../src/system/ansi/rows.ts';
import { PLAIN } from '../../../src/system/ansi/style.ts';

const styleOf = (ansi: string) => parseRows(`${ansi}x`).at(-1)?.spans.at(-1)?.style;

test.each([
  ['1;3;4;7', { bold: true, italic: true, underline: true, inverse: true }],
  ['1;2;22', {}],
  ['2;31;', {}],
  ['31;102', { fg: 1, bg: 10 }],
  ['38;5;208;2', { fg: 208, dim: true }],
  ['48;2;1;2;255', { bg: '#0102ff' }],
  ['38:2::255:128:0', { fg: '#ff8000' }],
  ['38:5:9;4:3', { fg: 9, underline: true }],
  ['4;4:0;58;2;1;2;3', {}],
])('SGR %s', (parameters, changes) => {
  const style = { ...PLAIN, ...changes };
  expect(styleOf(`\x1b[${parameters}m`)).toEqual(style);
  expect(styleOf(`\x1b[1;45m${toSgr(style)}`)).toEqual(style);
});

test('a style carries over to the next row', () => {
  expect(styleOf('\x1b[2ma\n\n')?.dim).toBe(true);
});

test('text is normalised, and links and other escapes are dropped', () => {
  const rows = parseRows(
    '❯\u00a0cafe\u0301\u200b\r\n\x1b]8;;http://a\x1b\\link\x1b]8;;\x1b\\\x1b[2J\x07 👩‍💻\r\n',
  );
  expect(rows.map((row) => row.text)).toEqual(['❯ café', 'link 👩‍💻']);
});

test('no control byte survives, and the spans spell the row', () => {
  const piece = fc.constantFrom('\x1b', '[', ']', '1', ';', 'm', '\x1b[0m', '\x07', '\x9b', '\n', '\r', 'é');
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 40 }), (ansi) => {
      for (const { text, spans } of parseRows(ansi)) {
        expect(text).not.toMatch(/\p{Cc}/u);
        expect(spans.map((span) => span.text).join('')).toBe(text);
      }
    }),
  );
});
