import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { PROTOCOL } from '../../src/machines/protocol.ts';
import { shapesFor } from '../../src/machines/remote/shapes.ts';
import { answerCall } from '../../src/machines/rpc.ts';
import { parseConfig } from '../../src/system/config/schema.ts';
import { KINDS } from '../rig/profiles.ts';

const shapes = shapesFor('build1');
const receipt = {
  id: 'k3f9x2',
  idempotencyKey: 'key',
  status: 'inbox',
  reason: 'draft',
  detail: 'web\x1b]0;title\x07 has\na draft',
  cause: null,
  typed: false,
  evidence: null,
  releasedAt: null,
  courier: false,
  notes: [],
  updatedAt: 1,
  turn: null,
  now: 1,
};

test('a host that says delivered with no evidence is not believed', () => {
  for (const shape of [shapes.report, shapes.submitted]) {
    expect(shape.safeParse(receipt).success).toBe(true);
    expect(shape.safeParse({ ...receipt, status: 'delivered' }).success).toBe(false);
  }
});

test('what a host says stays text, and a screen keeps only its styles', () => {
  expect(shapes.report.parse({ ...receipt, cause: { is: 'quoted', words: 'Go\x1b[2J on?' } })).toMatchObject({
    detail: 'web has a draft',
    cause: { words: 'Go on?' },
  });
  const facts =
    'width height cursor_x cursor_y cursor_flag alternate_on pane_in_mode pane_title pane_current_command';
  const pane = Object.fromEntries(facts.split(' ').map((fact) => [fact, null]));
  const frame = { ansi: '\x1b[1;31mred\x1b[2J\x1b]52;c;eA==\x07\n', argv: '', pane };
  expect(shapes.changes.parse({ frames: [['k', frame]] }).frames).toMatchObject([
    ['ssh:build1:k', { ansi: '\x1b[1;31mred\n' }],
  ]);
});

test.each(['[hosts.a]\nssh = "-v"', '[hosts."-v"]', '[hosts."a:b"]', '[hosts."../a"]'])(
  '%j is refused',
  (toml) => {
    expect(() => parseConfig(toml, 'config.toml', KINDS)).toThrow('hosts.');
  },
);

test('an outcome that is not known here is unknown, and an answer stays text', () => {
  const answer = { text: 'Done\x1b]52;c;eA==\x07\nreally', source: 'transcript' };
  const turn = { outcome: 'paused', detail: null, since: null, answer };
  expect(shapes.report.parse({ ...receipt, turn }).turn).toMatchObject({
    outcome: 'unknown',
    answer: { text: 'Done\nreally' },
  });
});

test("a host's times are told by this machine's clock", () => {
  const now = Date.now() + 3_600_000;
  const turn = { outcome: 'answered', detail: null, since: now - 60_000 };
  const { since } = shapes.report.parse({ ...receipt, now, turn }).turn;
  expect(Math.abs(Date.now() - 60_000 - since)).toBeLessThan(10_000);
});

test.each([
  '{"operation":"type","request":{"key":"k","typed":[{"bytes":"y"}',
  '{"operation":"constructor","request":{}}\n',
  '',
])('the request %j is not carried out', async (request) => {
  const [output, carryOut] = [new PassThrough(), vi.fn()];
  const printed = text(output);
  await answerCall(new PassThrough().end(request), output, carryOut);
  output.end();

  expect(carryOut).not.toHaveBeenCalled();
  expect(
    (await printed)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([{ protocol: PROTOCOL }, { failure: { code: 'usage', exitCode: 2 } }]);
});
