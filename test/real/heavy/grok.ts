import { type HeavySetUp, hooksRunning, printing } from './set-up.ts';

export const grok: HeavySetUp[] = [
  {
    kind: 'grok',
    title: 'with auto-approval, hooks, a status line, compact mode, the timeline and a light theme',
    width: 90,
    height: 24,
    files: ({ home }) => ({
      'hook.sh': printing(''),
      'status.sh': printing('git:main 12% context'),
      '.grok/hooks/log.json': { hooks: hooksRunning(`${home}/hook.sh`) },
      '.grok/config.toml': {
        ui: {
          permission_mode: 'always-approve',
          status_line: { type: 'command', command: `${home}/status.sh` },
          compact_mode: true,
          show_timeline: true,
          show_timestamps: false,
          theme: 'grokday',
          vim_mode: true,
        },
      },
    }),
    ready: /always-approve ─╯/,
  },
];
