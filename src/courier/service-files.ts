// The files that tell systemd and launchd to keep a courier. Every path in them stays text.

export interface Job {
  name: string;
  argv: string[];
  env: (readonly [string, string])[];
  /** For launchd, which has no journal. */
  log: string;
}

/** The courier may start the tmux server, which must outlive it: hence `KillMode`, and `AbandonProcessGroup` below. */
export function systemdUnit({ argv, env }: Job): string {
  // systemd refuses a program whose own path holds a quote or a backslash, but takes that path as an argument.
  const words = /^[\w /.@+-]*$/.test(argv[0] ?? '') ? argv : ['/bin/sh', '-c', 'exec "$0" "$@"', ...argv];
  return `[Unit]
Description=readback courier
StartLimitIntervalSec=0

[Service]
ExecStart=${words.map((word) => quoted(word).replaceAll('$', '$$$$')).join(' ')}
${env.map(([key, value]) => `Environment=${quoted(`${key}=${value}`)}`).join('\n')}
Restart=always
RestartSec=5
KillMode=process

[Install]
WantedBy=default.target
`;
}

export function launchdPlist({ name, argv, env, log }: Job): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${xmlString(name)}
  <key>ProgramArguments</key>
  <array>
    ${argv.map(xmlString).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${env.map(([key, value]) => `<key>${key}</key>${xmlString(value)}`).join('\n    ')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>AbandonProcessGroup</key><true/>
  <key>StandardOutPath</key>${xmlString(log)}
  <key>StandardErrorPath</key>${xmlString(log)}
</dict>
</plist>
`;
}

/** systemd reads JSON's escapes as C's, and `%` as the start of a specifier. */
function quoted(word: string): string {
  return JSON.stringify(word).replaceAll('%', '%%');
}

function xmlString(text: string): string {
  return `<string>${text.replace(/[&<>\r]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`;
}
