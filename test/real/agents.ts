import { CTRL_R, described, nameOf, type RealAgent } from './agent.ts';
import { cline } from './cline.ts';
import { kilo } from './kilo.ts';
import { kimi } from './kimi.ts';
import { omp } from './omp.ts';
import { opencode, opencode2 } from './opencode.ts';
import { pi } from './pi.ts';

const NO_UPDATES_OR_STATISTICS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
};

const PINNED: RealAgent[] = [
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
  opencode,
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
  pi,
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
  opencode2,
];

/** `npm run test:latest` sets this to `NAME@VERSION`, and the rig then holds only that agent, at that version. */
const [chosen, version] = process.env.READBACK_TEST_AGENT?.split('@') ?? [];

export const REAL_AGENTS = chosen
  ? PINNED.filter((agent) => nameOf(agent) === chosen).map((agent) => ({ ...agent, version }))
  : PINNED;

export const realAgent = (kind: string) => REAL_AGENTS.find((agent) => agent.kind === kind);

/** The agents that a script's arguments name, or all of them. An unknown name ends the script. */
export function agentsNamed(kinds: string[]) {
  const known = REAL_AGENTS.map(nameOf);
  const unknown = kinds.find((kind) => !known.includes(kind));
  if (unknown) {
    console.error(`There is no agent called ${unknown}. Choose from: ${known.join(', ')}.`);
    process.exit(2);
  }
  return REAL_AGENTS.filter((agent) => kinds.length === 0 || kinds.includes(nameOf(agent)));
}
