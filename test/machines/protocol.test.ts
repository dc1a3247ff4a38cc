import { expect, test } from 'vitest';
import { FRAME, parseAnswer, RECEIPT } from '../../src/machines/protocol.ts';
import { parseConfig } from '../../src/system/config/schema.ts';
import { KINDS } from '../rig/profiles.ts';

const receipt = {
  id: 'k3f9x2',
  idempotencyKey: 'key',
  status: 'inbox',
  reason: 'draft',
  detail: 'web\x1b]0;title\x07 has\na draft',
  typed: false,
  evidence: null,
  courier: false,
  notes: [],
  updatedAt: 1,
};

test('a host that says delivered with no evidence is not believed', () => {
  expect(() => parseAnswer('build1', { ...receipt, status: 'delivered' }, RECEIPT)).toThrow('not understood');
});

test('what a host says stays text, and a screen keeps only its styles', () => {
  expect(parseAnswer('build1', receipt, RECEIPT).detail).toBe('web has a draft');
  expect(FRAME.shape.ansi.parse('\x1b[1;31mred\x1b[2J\x1b]52;c;eA==\x07\n')).toBe('\x1b[1;31mred\n');
});

test.each(['[hosts.a]\nssh = "-v"', '[hosts."-v"]', '[hosts."a:b"]', '[hosts."../a"]'])(
  '%j is refused',
  (toml) => {
    expect(() => parseConfig(toml, 'config.toml', KINDS)).toThrow('hosts.');
  },
);

test('an outcome that a later host adds is unknown, and an answer stays text', () => {
  const said = { ...receipt, outcome: 'paused', answer: 'Done\x1b]52;c;eA==\x07\nreally' };
  expect(parseAnswer('build1', said, RECEIPT)).toMatchObject({ outcome: 'unknown', answer: 'Done\nreally' });
});
