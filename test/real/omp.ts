import { CTRL_R, type RealAgent } from './agent.ts';
import { piModels } from './pi.ts';

export const omp: RealAgent = {
  kind: 'omp',
  package: '@oh-my-pi/pi-coding-agent',
  version: '18.2.3',
  runtime: { bun: '1.5.0' },
  command: ['omp', '--model', 'mock/mock-model'],
  freezesAtCode: true,
  // JSON is YAML too.
  files: ({ url }) => ({
    '.omp/agent/models.yml': piModels(url),
    '.omp/agent/config.yml': {
      startup: { setupWizard: false, checkUpdate: false },
      marketplace: { autoUpdate: 'off' },
      dev: { autoqa: false },
      // It would look for these servers on their usual ports.
      disabledProviders: ['ollama', 'llama.cpp', 'lm-studio'],
      tools: { approvalMode: 'always-ask' },
    },
  }),
  env: () => ({}),
  shellTool: { name: 'bash', input: (command) => ({ command }) },
  signs: { ready: /π +> ⬢ mock-model/, dialog: /Allow tool: bash/, scrolled: null },
  answersRefusal: true,
  search: { typed: CTRL_R, sign: /Search History|Enter select/i },
};
