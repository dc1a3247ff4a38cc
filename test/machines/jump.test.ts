import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lacksSshd, startHosts } from './sshd.ts';

test.skipIf(lacksSshd)(
  'a ProxyJump hop with an unknown key prompts neither on the terminal nor by askpass',
  async () => {
    const { here, relay } = await startHosts();
    const [config, askpass, asked] = ['ssh_config', 'askpass', 'asked'].map((name) => join(here.dir, name));
    const hop = `Host hop\nHostName 127.0.0.1\nPort ${relay.port}\nUserKnownHostsFile ${join(here.dir, 'no_hosts')}\n`;
    writeFileSync(config, `${readFileSync(config, 'utf8')}ProxyJump hop\n${hop}`);
    writeFileSync(askpass, `#!/bin/sh\ntouch ${asked}\n`, { mode: 0o755 });

    const ls = ['sh', '-c', '"$@"; cat', 'sh', process.execPath, join(here.dist, 'readback.js'), 'ls'];
    const pane = await here.open('ls', ls, { env: { DISPLAY: ':99', SSH_ASKPASS: askpass } });
    await pane.shows(/unreachable/);

    expect(relay.connections()).toBe(1);
    expect(await pane.screen()).not.toContain('Are you sure');
    expect(existsSync(asked)).toBe(false);
  },
);
