import type { HeavySetUp } from './set-up.ts';

export const opencode: HeavySetUp[] = [
  {
    kind: 'opencode',
    title: 'with auto-approval, a plugin, a transparent theme and the sidebar',
    width: 160,
    height: 45,
    files: ({ home }) => ({
      'plugin.js': "export const Quiet = async () => ({ 'chat.message': async () => {} });\n",
      '.config/opencode/opencode.json': {
        permission: { bash: 'allow' },
        plugin: [`file://${home}/plugin.js`],
      },
      '.config/opencode/tui.json': { theme: 'lucent-orng' },
    }),
  },
];
