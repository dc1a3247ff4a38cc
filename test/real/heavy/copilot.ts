import { type HeavySetUp, printing } from './set-up.ts';

export const copilot: HeavySetUp[] = [
  {
    kind: 'copilot',
    title: 'with auto-approval, hooks, a status line, true colour, no tabs and no scrollbar',
    width: 100,
    height: 30,
    args: ['--allow-all'],
    tmuxOptions: { 'window-style': 'fg=#202020,bg=#fafafa' },
    env: { COLORTERM: 'truecolor' },
    files: ({ home }) => {
      const hook = [{ type: 'command', bash: `${home}/hook.sh` }];
      return {
        'hook.sh': printing(''),
        'status.sh': printing('● main · 12% context'),
        '.copilot/settings.json': {
          hooks: { userPromptSubmitted: hook, preToolUse: hook, agentStop: hook },
          statusLine: { type: 'command', command: `${home}/status.sh` },
          theme: 'colorblind',
          tabs: { enabled: false },
          scrollbar: false,
        },
      };
    },
  },
];
