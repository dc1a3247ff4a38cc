import type { RealAgent } from './agent.ts';

export const piModels = (url: string) => ({
  providers: {
    mock: {
      baseUrl: `${url}/v1`,
      api: 'openai-completions',
      apiKey: 'dummy',
      models: [{ id: 'mock-model' }],
    },
  },
});

export const pi: RealAgent = {
  kind: 'pi',
  package: '@earendil-works/pi-coding-agent',
  version: '1.10.0',
  node: 22,
  command: ['pi', '--provider', 'mock', '--model', 'mock-model'],
  files: ({ url }) => ({
    '.pi/agent/models.json': piModels(url),
  }),
  env: () => ({ PI_OFFLINE: '1' }),
  shellTool: { name: 'bash', input: (command) => ({ command }) },
  signs: { ready: /mock-model/, dialog: null, scrolled: /Jump to latest/ },
  search: null,
};
