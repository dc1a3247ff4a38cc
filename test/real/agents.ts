import type { RealAgent } from './agent.ts';
import { cline } from './cline.ts';
import { kilo } from './kilo.ts';
import { kimi } from './kimi.ts';
import { omp } from './omp.ts';

const CTRL_P = '\x10';
const CTRL_R = '\x12';
const described = (command: string) => ({ command, description: 'Write a marker file' });
const NO_UPDATES_OR_STATISTICS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
};

export const REAL_AGENTS: RealAgent[] = [
  {
    kind: 'claude',
    package: '@anthropic-ai/claude-code',
    version: '2.1.358',
    command: ['claude'],
    files: ({ cwd }) => ({
      '.claude.json': {
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        theme: 'dark',
        projects: { [cwd]: { hasTrustDialogAccepted: true } },
      },
      '.claude/settings.json': { permissions: { defaultMode: 'default' } },
    }),
    env: ({ url }) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      // It would try a 401 ten times, over three minutes.
      CLAUDE_CODE_MAX_RETRIES: '1',
    }),
    shellTool: { name: 'Bash', input: described },
    signs: { ready: /\? for shortcuts/, dialog: /Do you want to proceed\?/, scrolled: /Jump to bottom/ },
    newConversation: '/clear',
    search: { typed: CTRL_R, sign: /Filter history/ },
  },
  {
    kind: 'codex',
    package: '@openai/codex',
    version: '0.177.3',
    // Its daemon would outlive the pane, and gives tools the wrong TMUX_PANE.
    command: ['codex', '--no-daemon'],
    files: ({ url, cwd }) => ({
      '.codex/config.toml': {
        model: 'mock-model',
        model_provider: 'mock',
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        model_providers: {
          mock: { name: 'Mock', base_url: `${url}/v1`, env_key: 'KEY', wire_api: 'responses' },
        },
        projects: { [cwd]: { trust_level: 'trusted' } },
      },
      // Without --no-daemon, its updater would look for a new release.
      '.codex/app-server-daemon/settings.json': { updater: { autoUpdateEnabled: false } },
    }),
    env: () => ({ KEY: 'dummy' }),
    shellTool: {
      name: 'exec_command',
      input: (cmd) => ({
        cmd,
        sandbox_permissions: 'require_escalated',
        justification: 'Write a marker file?',
      }),
    },
    signs: { ready: /mock-model default/, dialog: /Would you like to run/, scrolled: /Back to bottom/ },
    newConversation: '/clear',
    search: { typed: CTRL_R, sign: /reverse-i-search/ },
  },
  {
    kind: 'grok',
    package: '@xai-official/grok',
    version: '1.0.41',
    installEnv: (folder) => ({ GROK_HOME: `${folder}/grok-home` }),
    command: ['grok'],
    files: ({ url }) => ({
      '.grok/config.toml': {
        cli: { auto_update: false },
        features: { telemetry: false, remote_fetch: false },
        models: { default: 'mock' },
        model: {
          mock: {
            model: 'mock-model',
            name: 'Mock',
            base_url: `${url}/v1`,
            env_key: 'KEY',
            context_window: 2e6,
          },
        },
      },
    }),
    env: () => ({ KEY: 'dummy', GROK_DISABLE_AUTOUPDATER: '1' }),
    shellTool: { name: 'run_terminal_command', input: described },
    signs: { ready: /Mock ─╯/, dialog: /Yes, proceed/, scrolled: /▼/ },
    interruptKeys: ['C-c'],
    search: { typed: '/find Line\r', sign: /search: Line/, backKey: 'Space' },
    refuseKey: 'C-c',
    aside: /^<system-reminder>Write an ultra-short dashboard/,
  },
  {
    kind: 'gemini',
    package: '@google/gemini-cli',
    version: '0.72.0',
    command: ['gemini', '-m', 'gemini-2.5-flash'],
    files: ({ cwd }) => ({
      '.gemini/settings.json': {
        ...NO_UPDATES_OR_STATISTICS,
        security: { auth: { selectedType: 'gemini-api-key' } },
      },
      '.gemini/trustedFolders.json': { [cwd]: 'TRUST_FOLDER' },
    }),
    env: ({ url }) => ({ GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url }),
    shellTool: { name: 'run_shell_command', input: described },
    signs: { ready: /Type your message/, dialog: /Allow execution/, scrolled: null },
    addsLineOnEarlyEnter: true,
    newConversation: '/clear',
    search: { typed: CTRL_R, sign: /\(r:\)/ },
  },
  {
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
      '.config/opencode/opencode.json': {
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
      },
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
  },
  {
    kind: 'copilot',
    package: '@github/copilot',
    version: '1.0.102',
    command: ['copilot'],
    files: ({ cwd }) => ({ '.copilot/config.json': { trustedFolders: [cwd] } }),
    env: ({ url }) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'gpt-4.1',
    }),
    shellTool: { name: 'bash', input: described },
    signs: { ready: /\/ commands/, dialog: /Do you want to run this command\?/, scrolled: 'unmarked' },
    newConversation: '/clear',
    interruptKeys: ['C-c'],
    search: { typed: CTRL_R, sign: /reverse-i-search/ },
  },
  {
    kind: 'pi',
    package: '@earendil-works/pi-coding-agent',
    version: '1.10.0',
    node: 22,
    command: ['pi', '--provider', 'mock', '--model', 'mock-model'],
    files: ({ url }) => ({
      '.pi/agent/models.json': {
        providers: {
          mock: {
            baseUrl: `${url}/v1`,
            api: 'openai-completions',
            apiKey: 'dummy',
            models: [{ id: 'mock-model' }],
          },
        },
      },
    }),
    env: () => ({ PI_OFFLINE: '1' }),
    shellTool: { name: 'bash', input: (command) => ({ command }) },
    signs: { ready: /mock-model/, dialog: null, scrolled: /Jump to latest/ },
    search: null,
  },
  {
    kind: 'qwen',
    recordsLate: true,
    package: '@qwen-code/qwen-code',
    version: '0.24.4',
    node: 22,
    command: ['qwen'],
    files: () => ({
      '.qwen/settings.json': {
        ...NO_UPDATES_OR_STATISTICS,
        security: { auth: { selectedType: 'openai' } },
        tools: { approvalMode: 'default' },
      },
    }),
    env: ({ url }) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'dummy', OPENAI_MODEL: 'mock-model' }),
    shellTool: { name: 'run_shell_command', input: described },
    signs: { ready: /Ask permissions/, dialog: /Allow execution/, scrolled: null },
    hidesScrollbar: true,
    newConversation: '/clear',
    search: { typed: CTRL_R, sign: /\(r:\)/ },
  },
  kimi,
  omp,
  kilo,
  cline,
];

export const realAgent = (kind: string) => REAL_AGENTS.find((agent) => agent.kind === kind);

/** The agents that a script's arguments name, or all of them. An unknown name ends the script. */
export function agentsNamed(kinds: string[]) {
  const known = REAL_AGENTS.map(({ kind }) => kind);
  const unknown = kinds.find((kind) => !known.includes(kind));
  if (unknown) {
    console.error(`There is no agent called ${unknown}. Choose from: ${known.join(', ')}.`);
    process.exit(2);
  }
  return REAL_AGENTS.filter(({ kind }) => kinds.length === 0 || kinds.includes(kind));
}
