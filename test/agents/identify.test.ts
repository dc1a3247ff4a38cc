import { expect, test } from 'vitest';
import { identify } from '../rig/profiles.ts';

test.each([
  ['claude --resume', 'claude'],
  ['/home/a/.local/share/claude/versions/2.1.3 -c', 'claude'],
  ['node --require ./hook.js /lib/node_modules/@anthropic-ai/claude-code/cli.js', 'claude'],
  ['node /tmp/x/bin/claude --flags', 'claude'],
  ['/opt/My Tools/bin/node /Users/Ann Lee/.npm/bin/claude', 'claude'],
  [['node', '/tmp/odd place/claude'], 'claude'],
  ['bun run /lib/node_modules/@openai/codex/bin/codex.js', 'codex'],
  ['/vendor/codex-aarch64-apple-darwin', 'codex'],
  ['/Users/ann/Library/Application Support/Claude/claude-code/2.1.3/claude --resume', 'claude'],
  ['node /Users/ann/Library/Application Support/tools/gemini', 'gemini'],
  ['/nix/store/abc-claude-code-2.1.3/bin/.claude-unwrapped', 'claude'],
  ['node /nix/store/abc-gemini-cli/bin/..gemini-wrapped-wrapped', 'gemini'],
  ['grok --minimal', 'grok'],
  ['node /tmp/x/bin/cursor-agent', 'cursor'],
  ['agent --use-system-ca /a/cursor-agent/versions/2026.10.01/index.js', 'cursor'],
  ['node --use-system-ca /a/cursor-agent/versions/2026.10.01/index.js', 'cursor'],
  ['node --max-old-space-size=12051 /a/node_modules/.bin/gemini -m flash', 'gemini'],
  ['/a/node_modules/opencode-ai/bin/.opencode', 'opencode'],
  ['/a/node_modules/@github/copilot-linux-x64/copilot', 'copilot'],
  ['pi', 'pi'],
  ['node --expose-gc /a/node_modules/@qwen-code/qwen-code/cli.js', 'qwen'],
])('%j is %s', (commandLine, kind) => {
  expect(identify(commandLine)?.kind).toBe(kind);
});

test.each([
  '',
  'vim claude',
  '/nix/store/abc-vim/bin/.vim-wrapped claude',
  'less /Users/ann/Library/Application Support/claude',
  'less codex',
  'ssh pi',
  'ollama run qwen',
  'tail -f claude',
  'ssh agent',
  'agent --serve',
  'sh -c cd /x && claude',
  'node -e claude',
  'node server.js claude',
  '/usr/bin/vim tools/bin/claude',
  'npm view @anthropic-ai/claude-code@latest version',
  'node /home/claude/app.js',
  '[claude] <defunct>',
])('%j is no agent', (commandLine) => {
  expect(identify(commandLine)).toBeUndefined();
});
