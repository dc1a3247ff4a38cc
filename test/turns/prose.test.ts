import { expect, test } from 'vitest';
import { breaksOff, promisesMore } from '../../src/turns/prose.ts';

test.each([
  'I changed the parser, and',
  'The failure comes from the',
  'There are three causes,',
  '- lexer\n- the parser of',
  'I read both files. The second one never closes its hand',
  'The build is green.\n\nNext I will look',
  'When the cache is cold every request goes on to the database until it has been fil',
  'Here is the fix.\n\n```ts\nconst a = 1;',
])('%j breaks off', (reply) => expect(breaksOff(reply)).toBe(true));

test.each([
  '',
  'Done',
  'the',
  'All tests pass',
  'The answer is 42',
  'It is option A',
  'I ran them all.\n\nDone',
  'I ran them all.\n\nALL GREEN',
  'I ran them all.\n\nVerdict: ready to merge',
  'I ran them all. They pass ✅',
  'That is what it starts with.',
  'I changed two files.\n\n- The lexer\n- The parser',
  'Two steps are left.\n1. Tag it\n2. Publish the package',
  'Here they are.\n\n| File | State |\n|---|---|\n| a.ts | clean |',
  'I wrote it. See src/turns/judge.ts',
  'It is up. Open https://example.com/report',
  'Run this.\n\nnpm run build',
  'Run this.\n\n```sh\nnpm run build\n```',
  'Here is the fix.\n\nif done:\n  return total',
  'Fertig. Alle Tests laufen.',
  '测试全部通过',
])('%j is whole', (reply) => expect(breaksOff(reply)).toBe(false));

test.each([
  ['The tests are running. I will report.', true],
  ['CI is still red.\n\nI’ll check\n  back in ten minutes.', true],
  ["The deploy has begun, and I'll then let you know how it went.", true],
  ['Two jobs are left. Next check in 20 minutes.', true],
  ['I have scheduled a wake-up for 18:17.', true],
  ['I will report.\n\nThe result is in: 3 tests fail.', false],
  ["Tell me when it is merged, and I'll check again.", false],
  ["If you push a fix, I'll look again.", false],
  ['The job will report its coverage on the next run.', false],
  ['The scheduler now sets its wake-up timer once.', false],
])('whether %j promises more: %s', (reply, does) => expect(promisesMore(reply)).toBe(does));
