import { CTRL_P, described, type RealAgent } from './agent.ts';
import { opencodeSettings } from './opencode.ts';

const TURNED_OFF = [
  'AUTOUPDATE',
  'MODELS_FETCH',
  'LSP_DOWNLOAD',
  'DEFAULT_PLUGINS',
  'SESSION_INGEST',
  'PRESENCE',
];

export const kilo: RealAgent = {
  kind: 'kilo',
  package: '@kilocode/cli',
  version: '7.7.7',
  runsAtInstall: true,
  command: ['kilo'],
  startMs: 240_000,
  slowFirstTurn: true,
  garblesJoinedEmoji: true,
  files: ({ url }) => ({ '.config/kilo/kilo.json': { ...opencodeSettings(url), snapshot: false } }),
  env: () => ({
    ...Object.fromEntries(TURNED_OFF.map((feature) => [`KILO_DISABLE_${feature}`, '1'])),
    KILO_TELEMETRY_LEVEL: 'off',
    KILO_NO_DAEMON: '1',
    // It installs a plugin package at each first start.
    npm_config_offline: 'true',
  }),
  shellTool: { name: 'bash', input: described },
  signs: { ready: /Code +· mock-model/, dialog: /Permission required/, scrolled: 'unmarked' },
  asksWhy: /Reject permission/,
  interruptKeys: ['Escape', 'Escape'],
  interruptSign: /again to interrupt/,
  search: { typed: CTRL_P, sign: /Commands/ },
};
