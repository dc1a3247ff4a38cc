import { expect, test } from 'vitest';
import { parseFrame } from '../../src/agents/frame-file.ts';
import { Refusal } from '../../src/system/errors.ts';
import { decode } from '../../src/system/files/text-file.ts';

test('facts that are missing are null, and notes are left out', () => {
  const frame = parseFrame('{"ansi":"x","argv":"grok","pane":{"width":80},"expect":{"state":"idle"}}');
  expect(Object.keys(frame).sort()).toEqual(['ansi', 'argv', 'pane']);
  expect(frame.pane).toMatchObject({ width: 80, cursor_x: null, pane_title: null });
});

test('a file with a BOM and CRLF reads as the clean one', () => {
  const json = JSON.stringify({ ansi: 'a\nb', argv: 'pi', pane: { width: 80 } }, null, 2);
  const saved = Buffer.from(`\ufeff${json.replaceAll('\n', '\r\n')}\r\n`);
  expect(parseFrame(decode(saved, 'frame.json'))).toEqual(parseFrame(json));
});

test.each([
  ['', 'not JSON'],
  ['null', 'must be a JSON object'],
  ['{', 'not JSON'],
  ['[]', 'must be a JSON object'],
  ['{"argv":""}', '"ansi"'],
  ['{"ansi":"","argv":[]}', '"argv"'],
  ['{"ansi":"","argv":"","pane":3}', '"pane"'],
  ['{"ansi":"","argv":"","pane":{"cursor_y":-1}}', '"pane.cursor_y"'],
  ['{"ansi":"","argv":"","pane":{"pane_title":1}}', '"pane.pane_title"'],
])('%s is refused by name', (json, cause) => {
  expect(() => parseFrame(json)).toThrow(Refusal);
  expect(() => parseFrame(json)).toThrow(cause);
});
