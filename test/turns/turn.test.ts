import { expect, test } from 'vitest';
import { endsWithQuestion } from '../../src/turns/turn.ts';

test.each([
  'Shall I push it?',
  'Done.\n\nShall I push it? Say so, and I will.',
  'Which do you want?\n\n1. Postgres\n2. SQLite',
  '**Should I go on?**\n',
  '続けますか？',
])('%j ends with a question', (answer) => expect(endsWithQuestion(answer)).toBe(true));

test.each([
  '',
  'Why did it fail?\n\nThe port was taken. It is mended.',
  'It is at https://example.com/orders?page=2 now.',
  'I wrote `a ? b : c` there.',
  'Like this:\n\n```ts\nconst a = b\n\n  ? c : d;\n```',
])('%j does not', (answer) => expect(endsWithQuestion(answer)).toBe(false));
