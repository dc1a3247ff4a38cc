import { CTRL_P, described, type RealAgent } from './agent.ts';

export const opencodeSettings = (url: string) => ({
  autoupdate: false,
  share: 'disabled',
  model: 'mock/m',
  enabled_providers: ['mock'],
  permission: { bash: 'ask' },
  provider: {
    mock: {
      npm: '@ai-sdk/openai-compatible',
      name: 'Mock',
      options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
      models: { m: { name: 'mock-model' } },
    },
  },
});

export const opencode: RealAgent = {
  kind: 'opencode',
  garblesJoinedEmoji: true,
  package: 'opencode-ai',
  version: '1.19.5',
  command: ['opencode'],
  files: ({ url }) => ({
    // With these it takes its plugin package for installed, and does not load npm at each start.
    '.config/opencode/node_modules/.package-lock.json': {},
    '.config/opencode/package-lock.json': {
      packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
    },
    '.config/opencode/opencode.json': opencodeSettings(url),
  }),
  env: () => ({
    // It installs a plugin package at each first start, and a first message can wait a minute for that.
    npm_config_offline: 'true',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  }),
  shellTool: { name: 'bash', input: described },
  signs: { ready: /Build · mock-model/, dialog: /Permission required/, scrolled: 'unmarked' },
  interruptKeys: ['Escape', 'Escape'],
  interruptSign: /again to interrupt/,
  search: { typed: CTRL_P, sign: /Commands/ },
};

export const opencode2: RealAgent = {
  ...opencode,
  alias: 'opencode2',
  package: '@opencode/cli',
  version: '2.2.5',
  outlivesPane: true,
  files: ({ url, port }) => ({
    '.config/opencode/opencode.json': opencodeSettings(url),
    // Its service has a fixed port, where two runs, or a run and the user's own, would meet.
    '.config/opencode/service.json': { port },
  }),
  shellTool: { name: 'shell', input: described },
  signs: { ...opencode.signs, scrolled: /Jump to latest/ },
};
