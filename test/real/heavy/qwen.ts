import { type HeavySetUp, hooksRunning, printing } from './set-up.ts';

export const qwen: HeavySetUp[] = [
  {
    kind: 'qwen',
    title: 'with YOLO, hooks, a status line, Chinese and a light theme',
    width: 80,
    height: 24,
    args: ['--yolo'],
    files: ({ home }) => ({
      'hook.sh': printing('{}'),
      'status.sh': printing('main ✔ · 12% context'),
      '.qwen/settings.json': {
        general: { language: 'zh' },
        hooks: hooksRunning(`${home}/hook.sh`),
        ui: { theme: 'GitHub Light', statusLine: { type: 'command', command: `${home}/status.sh` } },
      },
    }),
    ready: /12% context/,
  },
];
