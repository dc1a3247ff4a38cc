import { expect, test } from 'vitest';
import { mergeConversation } from '../../src/delivery/conversation.ts';
import { sent, typed } from '../deck/exchanges.ts';

const ids = (...args: Parameters<typeof mergeConversation>) => mergeConversation(...args).map(({ id }) => id);
const LONG = 'Review every file. '.repeat(40);

test.each([
  ['as it was sent', 'Fix it', 'Fix it '],
  ['with a prefix', '/compact', 'Note: /compact '],
  [
    'with a signature',
    'Fix it',
    "Fix it\n(From the agent web. To answer, run: readback send web 'your answer')",
  ],
  ['as its read command', LONG, 'You have a message from web. Run this to read it: readback read m1'],
  ['long, with a prefix', `!${LONG}`, `Note: !${LONG}`],
  ['cut short', LONG, `${LONG.slice(0, 50)}…`],
  ['joined with the next in a queue', 'Fix it', 'Fix it\n\nThen test it'],
])('a message that was typed %s shows once', (_, text, prompt) => {
  expect(ids([sent('m1', 1, text, 'Done')], [typed('t1', 2, prompt, 'Done')])).toEqual(['m1']);
});

test("a person's prompt shows in its place, even with a message's words, and waiting mail comes last", () => {
  const waiting = sent('m0', 0, 'Later', null, { status: 'inbox' });
  const turns = [
    typed('t1', 10, 'continue', 'A'),
    typed('t2', 21, 'continue', 'B'),
    typed('t3', 30, 'continue now', 'C'),
  ];
  expect(ids([waiting, sent('m1', 20, 'continue', 'B')], turns)).toEqual(['t1', 'm1', 't3', 'm0']);
});

test('a latest answer with no known prompt is added, unless the last message has it', () => {
  const messages = [sent('m1', 1, 'One', 'First answer'), sent('m2', 2, 'Two', 'The second\nanswer')];
  expect(ids(messages, [typed('latest', null, '', 'second answer')])).toEqual(['m1', 'm2']);
  expect(ids(messages, [typed('latest', null, '', 'First answer')])).toEqual(['m1', 'm2', 'latest']);
  const readBetween = { ...typed('latest', null, '', 'First answer'), readAt: messages[0].at + 500 };
  expect(ids(messages, [readBetween])).toEqual(['m1', 'm2']);
});

test('a message whose outcome is unknown takes the answer to its own prompt only', () => {
  const unknown = { ...sent('m1', 1, 'One', null), outcome: 'unknown' as const };
  const answers = (prompt: string) =>
    mergeConversation([unknown], [typed('t', null, prompt, 'Done')]).map(({ answer }) => answer?.text);
  expect(answers('One')).toEqual(['Done']);
  expect(answers('Another')).toEqual([undefined, 'Done']);
});
