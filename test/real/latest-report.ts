import { stripVTControlCharacters as plain } from 'node:util';
import type { ExecaError } from 'execa';
import type { JsonTestResults } from 'vitest/reporters';

export interface Verdict {
  isBad: boolean;
  words: string;
}

const firstLine = (text = '') => plain(text).trim().split('\n')[0].slice(0, 160);

/** What a run of vitest shows of one agent. A run in which nothing passed shows nothing, and is bad too. */
export function verdictOn({ testResults }: Pick<JsonTestResults, 'testResults'>): Verdict {
  const cases = testResults.flatMap((file) => file.assertionResults);
  const passed = cases.filter(({ status }) => status === 'passed').length;
  const failures = [
    ...cases
      .filter(({ status }) => status === 'failed')
      .map(({ fullName, failureMessages }) => `${fullName}\n      ${firstLine(failureMessages?.[0])}`),
    // A file that did not load, or whose set-up failed.
    ...testResults
      .filter(
        ({ status, assertionResults }) =>
          status === 'failed' && assertionResults.every((each) => each.status !== 'failed'),
      )
      .map(({ name, message }) => `${name}\n      ${firstLine(message)}`),
  ];
  if (failures.length > 0)
    return {
      isBad: true,
      words: [`${failures.length} failed, ${passed} passed`, ...failures].join('\n  ✗ '),
    };
  return { isBad: passed === 0, words: passed === 0 ? 'no case ran' : `all ${passed} cases pass` };
}

export function npmError({ stderr, command, shortMessage }: ExecaError) {
  const cause = /^npm (?:error|ERR!) (?!code )(.+)/m.exec(String(stderr))?.[1];
  return cause ? `\`${command}\` failed: ${cause}` : firstLine(shortMessage);
}
