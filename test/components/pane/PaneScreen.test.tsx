import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/esbuild.ts';
import { loadLabelled } from '../../agents/labelled.ts';
import { agent, frame } from '../../deck/fixtures.ts';
import { classify } from '../../rig/profiles.ts';
import { show } from '../show.tsx';

const SCREENS = loadLabelled(join(ROOT, 'test/screens'));

function showing(frame, size?) {
  const { state, draft } = classify(frame);
  return show({ agents: [agent('api', { state, draft })], frames: new Map([['key-api', frame]]) }, size);
}

const captured = (name) => SCREENS.find((screen) => screen.name === name).frame;

test.each([
  ['claude/draft-taller-than-box-40x30', true, 'brings back only the part that was shown'],
  ['claude/draft-wrapped-40x30', false, 'brings it back'],
])('%s is confirmed with no more promised than is kept', async (name, warns, promise) => {
  const deck = showing(captured(name), { width: 40, height: 12 });
  for (const keys of ['s', 'nx']) {
    deck.keys(...keys);
    expect(deck.screen().includes('may hold more')).toBe(warns);
  }
  deck.keys('y');
  await expect.poll(() => deck.state().info).toContain(promise);
});

test.each([
  ['grok/block-viewer-filter', 't type in pane'],
  ['claude/history-search', 't type in pane'],
  ['grok/pageup-box-live', 'b to bottom'],
  ['claude/tmux-copy-mode', 'b to bottom'],
])('on %s the footer leads with %s', (name, hint) => {
  expect(showing(captured(name)).screen()).toContain(`\n ${hint}  ↑↓`);
});

test('a command wider than the deck is whole at a dialog and while typing, and otherwise marked as cut', () => {
  const frames = new Map([['key-api', frame([`${'make test && '.repeat(10)}git push --force`, '1. Yes'])]]);
  const deck = show({ agents: [agent('api', { state: 'blocked' })], frames });
  expect(deck.screen()).toContain('--force');
  deck.observe({ agents: [agent('api', { state: 'unknown' })], frames });
  expect(deck.screen()).toMatch(/make test.*…│/);
  deck.keys('t');
  expect(deck.screen()).toContain('--force');
});
