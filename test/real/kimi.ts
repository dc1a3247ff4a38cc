import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { RealAgent } from './agent.ts';

const workspaceOf = (cwd: string) =>
  `wd_${basename(cwd)}_${createHash('sha256').update(cwd).digest('hex').slice(0, 12)}`;

export const kimi: RealAgent = {
  kind: 'kimi',
  package: '@moonshot-ai/kimi-code',
  version: '2.1.0',
  node: 22,
  command: ['kimi'],
  files: ({ cwd }) => ({ [`.kimi-code/workspace-trust/${workspaceOf(cwd)}`]: { root: cwd, trustedAt: 1 } }),
  env: ({ url }) => ({
    KIMI_MODEL_NAME: 'mock-model',
    KIMI_MODEL_API_KEY: 'dummy',
    KIMI_MODEL_BASE_URL: `${url}/v1`,
    KIMI_MODEL_PROVIDER_TYPE: 'openai',
    KIMI_DISABLE_TELEMETRY: '1',
    KIMI_CODE_NO_AUTO_UPDATE: '1',
  }),
  shellTool: { name: 'Bash', input: (command) => ({ command }) },
  signs: { ready: /context: 0%/, dialog: /Run this command\?/, scrolled: null },
  answersRefusal: true,
  search: null,
};
