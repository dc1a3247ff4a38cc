import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { classifyAs } from '../../src/agents/classify.ts';
import { holds } from '../../src/agents/learning/box.ts';
import { infer } from '../../src/agents/learning/learn.ts';
import { profileFrom } from '../../src/agents/learning/patterns.ts';
import { takenForIdle } from './learnt.ts';

const FOLDER = new URL('recordings/', import.meta.url);
/** These keep their conversations in SQLite. */
const WITHOUT_TRANSCRIPT = ['opencode', 'kilo'];

describe.for(readdirSync(FOLDER))('%s', (file) => {
  const [kind] = file.split('-');
  const recording = JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8'));

  test('gives a profile that reads what was seen, and takes no other screen for idle', () => {
    const { table, notLearnt } = infer(recording);
    const learnt = profileFrom(table);
    expect(notLearnt).toEqual([
      ...(WITHOUT_TRANSCRIPT.includes(kind) ? ['transcript'] : []),
      'dialogs',
      'endings',
    ]);
    expect(new Set(recording.empty.map((frame) => classifyAs(learnt, frame).state))).toEqual(
      new Set(['idle']),
    );
    expect([...recording.pastes, ...recording.turns].filter((paste) => !holds(learnt, paste))).toEqual([]);
    expect(takenForIdle(kind, learnt)).toEqual([]);
  });
});
