import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ReadOutputs } from '../../../src/fleet/transcripts/read-output.ts';
import { profileOf } from '../../rig/profiles.ts';

const LINES = Array.from({ length: 40 }, (_, n) => `Step ${n}:\tmove "C:\\new" to 東京`);
const text = LINES.join('\n');
const code = 'rb-abcdef123456';
const CALL = 'readback read k3f9x2';

test.each([
  ['the whole output', [CALL, `${text}\n${code}`], true],
  ['no stderr', [`${CALL} 2>/dev/null`, text], true],
  ['JSON inside the output', [CALL, JSON.stringify({ text }).replaceAll('東', '\\u6771'), code], true],
  [
    'a cut output, then the rest',
    [CALL, LINES[0], code, LINES.map((line, n) => `${n}→${line}`).join('\n')],
    true,
  ],
  ['head', [CALL, `${LINES.slice(0, 5).join('\n')}\n${code}`], false],
  ['all but the last line', [CALL, `${LINES.slice(0, -1).join('\n')}\n${code}`], false],
  ['tail', [CALL, `${LINES.slice(-20).join('\n')}\n${code}`], false],
  ['only the code', [CALL, code], false],
  ['an earlier message with the same text', [text, CALL, code], false],
  ['the text with no read', ['k3f9x2 waits', text], false],
  ['a listing with the text and its read command', [`k3f9x2 ${text} · ${CALL}`], false],
])('a transcript with %s', (_, records, isDelivered) => {
  const folder = mkdtempSync(join(tmpdir(), 'readback-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [path, outputs] = [join(folder, 'log.jsonl'), new ReadOutputs()];
  const wasRun = () => records[0].startsWith(CALL);
  const found = records.map((content) => {
    appendFileSync(path, `${JSON.stringify({ content })}\n`);
    return outputs.finderIn(
      profileOf('claude').transcript,
      path,
    )({ id: 'k3f9x2', code, text: () => text, wasRun });
  });
  expect(found.at(-1)).toBe(isDelivered);
});
