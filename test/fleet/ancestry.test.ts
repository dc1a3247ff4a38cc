import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isReadback } from '../../src/agents/identify.ts';
import { originIn } from '../../src/fleet/caller.ts';
import { builtIn, daemonOf } from '../rig/profiles.ts';

const id = fc.uuid();
const other = fc.record({ id, is: fc.constant('other') });
const agent = fc.record({ id, is: fc.constant('agent'), agent: fc.uuid() });
const daemon = fc.record({ id, is: fc.constant('daemon'), kind: fc.constantFrom('codex', 'claude') });
const courier = fc.record({ id, is: fc.constant('courier') });
const shells = fc.array(other);
const anything = fc.array(fc.oneof(other, agent, daemon, courier));
const COMMANDS = {
  other: 'sh',
  agent: 'claude',
  courier: 'node /usr/bin/readback courier',
  codex: '/h/.codex/packages/bin/codex app-server --listen unix:// --managed-daemon',
  claude: '/n/@anthropic-ai/claude-code/bin/claude.exe daemon run --origin transient',
};

/** The origin of a process with these ancestors, the parent first. */
function of(...parts) {
  const chain = parts.flat().map((each, at) => ({ ...each, pid: process.ppid + at, started: each.id }));
  const find = (pid) => chain[pid - process.ppid];
  const table = {
    info: (pid) => find(pid) && { ...find(pid), parent: pid + 1, foregroundGroup: 0 },
    commandLine: (pid) => COMMANDS[find(pid).kind ?? find(pid).is],
  };
  const agents = chain.flatMap(({ agent, pid, id }) => (agent ? { key: `1.1:%0:${pid}.${id}`, agent } : []));
  const origin = originIn(table, agents, builtIn);
  return origin.is === 'agent' ? { ...origin, agent: origin.agent.agent } : origin;
}

test('the nearest agent is the caller, whatever lies above it', () => {
  fc.assert(
    fc.property(shells, agent, anything, (below, nearest, above) => {
      expect(of(below, [nearest], above)).toEqual({ is: 'agent', agent: nearest.agent });
    }),
  );
});

test('no agent above a daemon or a courier is ever the caller, and nor is the operator', () => {
  fc.assert(
    fc.property(anything, fc.oneof(daemon, courier), anything, (below, between, above) => {
      const origin = of(below, [between], above);
      const allowed = below.flatMap((each) => ('agent' in each ? each.agent : []));
      if (origin.is === 'agent') expect(allowed).toContain(origin.agent);
      else expect(['unnamed', 'courier']).toContain(origin.is);
    }),
  );
});

test("a daemon's caller stays the same when the agent that started the daemon exits", () => {
  fc.assert(
    fc.property(shells, daemon, anything, (below, shared, above) => {
      const branch = below.length > 0 ? `${process.ppid + below.length - 1}.${below.at(-1).id}` : undefined;
      const expected = { is: 'unnamed', kind: shared.kind, branch };
      expect([of(below, [shared], above), of(below, [shared])]).toEqual([expected, expected]);
    }),
  );
});

test('with no agent above, the caller is the operator, unless no ancestor can be seen', () => {
  fc.assert(fc.property(other, shells, (parent, above) => of([parent], above).is === 'operator'));
  expect(of([])).toEqual({ is: 'hidden' });
});

// The command lines of Codex 0.177.3 and Claude Code 2.1.358, with shorter paths.
test.each([
  ['/h/.codex/packages/bin/codex app-server --listen unix:// --managed-daemon', 'codex'],
  ['/n/@anthropic-ai/claude-code/bin/claude.exe daemon run --origin transient', 'claude'],
  [['claude bg-pty-host', '--bg-pty-host', '/tmp/a.pty.sock', '200', '50'], 'claude'],
  ['codex --no-daemon', undefined],
  ['node ./app-server --port 80', undefined],
  ['sh -c claude daemon run', undefined],
])('%j is the daemon of %s', (commandLine, kind) => {
  expect(daemonOf(commandLine)?.kind).toBe(kind);
});

test.each([
  ['node /usr/lib/node_modules/readback/dist/readback.js courier --detached', true],
  ['node /usr/bin/readback ls --summary', true],
  ['/h/.volta/bin/readback read abc', false],
  ['node /usr/bin/npx readback read abc', false],
])('%j is readback: %s', (commandLine, expected) => {
  expect(isReadback(commandLine)).toBe(expected);
});
