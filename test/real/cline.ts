import { CTRL_P, type RealAgent } from './agent.ts';

export const cline: RealAgent = {
  kind: 'cline',
  package: 'cline',
  version: '3.0.76',
  runsAtInstall: true,
  command: ['cline', '--auto-approve', 'false'],
  files: ({ url }) => ({
    '.cline/data/settings/providers.json': {
      version: 1,
      lastUsedProvider: 'openai-compatible',
      modes: {},
      providers: {
        'openai-compatible': {
          settings: {
            provider: 'openai-compatible',
            apiKey: 'dummy',
            model: 'mock-model',
            baseUrl: `${url}/v1`,
          },
          updatedAt: '2026-01-01T00:00:00.000Z',
          tokenSource: 'manual',
        },
      },
    },
  }),
  env: () => ({
    CLINE_NO_AUTO_UPDATE: '1',
    CLINE_TELEMETRY_DISABLED: '1',
    CLINE_DISABLE_CLINE_PASS_NOTICE: '1',
    CLINE_SESSION_BACKEND_MODE: 'local',
  }),
  portVariable: 'CLINE_HUB_PORT',
  shellTool: { name: 'run_commands', input: (command) => ({ commands: [command] }) },
  signs: { ready: /Auto-approve/, dialog: /Approve tool call\?/, scrolled: 'unmarked' },
  hidesEchoWhenTiny: true,
  answersRefusal: true,
  mostRefusals: 2,
  newConversation: '/clear',
  search: { typed: CTRL_P, sign: /Command Palette/, keepsKeyboard: true },
};
