import { type HeavySetUp, hooksRunning, printing } from './set-up.ts';

// Without a longer wait, Codex itself moves a command to the background after ten seconds.
const shellTool = { name: 'exec_command', input: (cmd: string) => ({ cmd, yield_time_ms: 30_000 }) };
const AUTO_APPROVAL = { approval_policy: 'never', sandbox_mode: 'danger-full-access' };

export const codex: HeavySetUp[] = [
  {
    kind: 'codex',
    title: 'with its daemon, auto-approval, true colour and no folder in its status line',
    command: ['codex'],
    tmuxOptions: { 'window-style': 'fg=#d0d0d0,bg=#1c1c1c' },
    env: { COLORTERM: 'truecolor' },
    files: { '.codex/config.toml': { ...AUTO_APPROVAL, tui: { status_line: ['model-with-reasoning'] } } },
    shellTool,
  },
  {
    kind: 'codex',
    title: 'with hooks, no animations, no title and no alternate screen',
    width: 80,
    height: 24,
    args: ['--dangerously-bypass-hook-trust', '--no-alt-screen'],
    files: ({ home }) => ({
      'hook.sh': printing(''),
      '.codex/hooks.json': { hooks: hooksRunning(`${home}/hook.sh`) },
      '.codex/config.toml': { ...AUTO_APPROVAL, tui: { animations: false, terminal_title: [] } },
    }),
    shellTool,
  },
];
