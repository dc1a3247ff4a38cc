import { type HeavySetUp, printing } from './set-up.ts';

export const gemini: HeavySetUp[] = [
  {
    kind: 'gemini',
    title: 'with YOLO, hooks, the alternate buffer, tips, no footer and a light theme',
    width: 80,
    height: 24,
    args: ['--yolo'],
    files: ({ home }) => {
      const hook = [{ hooks: [{ type: 'command', command: `${home}/hook.sh` }] }];
      return {
        'hook.sh': printing('{}'),
        '.gemini/settings.json': {
          hooks: { BeforeAgent: hook, BeforeTool: hook, AfterAgent: hook },
          ui: { theme: 'GitHub Light', useAlternateBuffer: true, hideFooter: true, loadingPhrases: 'all' },
        },
      };
    },
  },
];
