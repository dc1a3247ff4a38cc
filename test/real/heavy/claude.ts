import { type HeavySetUp, hooksRunning, printing } from './set-up.ts';

export const claude: HeavySetUp[] = [
  {
    kind: 'claude',
    title: 'with auto-approval, hooks, a status line, Japanese, reduced motion and a light theme',
    width: 80,
    height: 24,
    files: ({ home }) => ({
      'hook.sh': printing(''),
      'status.sh': printing('main ✔ · 12% context · $0.42'),
      '.claude.json': { theme: 'light-daltonized' },
      '.claude/settings.json': {
        permissions: { defaultMode: 'acceptEdits', allow: ['Bash'] },
        hooks: hooksRunning(`${home}/hook.sh`),
        statusLine: { type: 'command', command: `${home}/status.sh` },
        language: 'japanese',
        prefersReducedMotion: true,
        spinnerVerbs: { mode: 'replace', verbs: ['考え中'] },
      },
    }),
    ready: /12% context/,
  },
];
