import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { classifyAs } from '../../src/agents/classify.ts';
import { endingOf } from '../../src/agents/ending.ts';
import { holds, isMangled, learnBox } from '../../src/agents/learning/box.ts';
import { infer } from '../../src/agents/learning/learn.ts';
import { profileFrom } from '../../src/agents/learning/patterns.ts';
import { KINDS } from '../rig/profiles.ts';
import { takenForIdle } from './learnt.ts';

const FOLDER = new URL('recordings/', import.meta.url);
/** These keep their conversations in SQLite, or had saved none. */
const WITHOUT_TRANSCRIPT = ['opencode', 'kilo', 'nanocoder', 'vibekit'];
const recordingOf = (file: string) => JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8'));

describe.for(readdirSync(FOLDER))('%s', (file) => {
  const [kind] = file.split('-');
  const recording = recordingOf(file);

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
    if (KINDS.includes(kind)) expect(takenForIdle(kind, learnt)).toEqual([]);
  });
});

describe.for(['continue-1.5.47', 'nanocoder-1.30.0'])('%s gives an echo the mark of an answer', (name) => {
  const recording = recordingOf(`${name}.json`);

  test.each([
    ['names the planets', 'Mercury, Venus, Earth and five more.'],
    ['ignores the question', 'Understood.'],
  ])('and the two are told apart, with a model that %s', (_, answer) => {
    const seen = JSON.parse(JSON.stringify(recording).replaceAll('Understood.', answer));
    const [{ text, rested }] = seen.turns;
    const { history } = classifyAs(profileFrom(infer(seen).table), rested);
    const echoes = history.filter(({ opens }) => opens === 'user');
    expect(echoes.map((row) => row.text)).toEqual([text]);
    const ending = endingOf(history.slice(history.indexOf(echoes[0]) + 1));
    expect(ending).toMatchObject({ outcome: undefined, reply: answer });
  });
});

test('a marker that is shorter than its paste is never taken for that paste', () => {
  const recording = recordingOf('nanocoder-1.30.0.json');
  const [, whole] = recording.pastes;
  const cut = { text: `${whole.text}\nand a line that was lost`, shown: whole.shown };
  const both = { ...recording, pastes: [...recording.pastes, cut] };
  expect([whole, cut].map((paste) => holds(profileFrom(learnBox(both)), paste))).toEqual([true, false]);
  expect([whole, cut].map((paste) => isMangled(paste, both))).toEqual([false, true]);
});
