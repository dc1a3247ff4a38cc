export interface RealAgent {
  /** readback's name for it. */
  kind: string;
  package: string;
  version: string;
  /** The least major version of Node that it runs on, where that is above readback's own. */
  node?: number;
  /** Variables that keep its install script inside `folder`. */
  installEnv?: (folder: string) => Record<string, string>;
  command: string[];
  /** Its config files, by their path under its home. An object is written as JSON or TOML, by the name. */
  files: (site: Site) => Record<string, object>;
  env: (site: Site) => Record<string, string>;
  /** The tool call that makes it ask for permission to run a command. */
  shellTool: { name: string; input: (command: string) => object };
  /** What it shows when it is ready for a first message, asks permission, and is scrolled up. */
  signs: { ready: RegExp; dialog: RegExp; scrolled: RegExp };
  /** What a person types to open a search or filter box, and what it then shows. */
  search: { typed: string; sign: RegExp };
  /** Marks a side request that offers the model tools and quotes the message, and so looks like a copy. */
  aside?: RegExp;
}

export interface Site {
  /** The mock model's address. */
  url: string;
  cwd: string;
}

const CTRL_R = '\x12';
const described = (command: string) => ({ command, description: 'Write a marker file' });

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
    }),
    shellTool: { name: 'Bash', input: described },
    signs: { ready: /\? for shortcuts/, dialog: /Do you want to proceed\?/, scrolled: /Jump to bottom/ },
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
    search: { typed: '/find Line\r', sign: /search: Line/ },
    aside: /^<system-reminder>Write an ultra-short dashboard/,
  },
];
