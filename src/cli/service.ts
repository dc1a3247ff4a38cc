import type { Command } from 'commander';
import type { ServiceStatus } from '../api/service.ts';
import { oneLine } from '../system/text.ts';
import { apiOptions, type GlobalOptions, run } from './command.ts';
import { printNote, printResult } from './output.ts';

const ACTIONS = {
  install: 'install and start it, for this state folder and tmux server',
  uninstall: 'stop and remove it',
  status: 'say whether it runs; exit 1 if not',
};

export function addServiceCommand(program: Command): void {
  const service = program
    .command('service')
    .description('keep a courier as a user service, for after a reboot');
  for (const action of ['install', 'uninstall', 'status'] as const)
    service
      .command(action)
      .description(ACTIONS[action])
      .action(run((options) => serviceCommand(action, options)));
}

async function serviceCommand(action: keyof typeof ACTIONS, options: GlobalOptions): Promise<void> {
  const status = await (await import('../api/service.ts')).service(action, apiOptions(options));
  printResult(options, status, oneLine(inWords(status)));
  if (status.installed && !status.startsAtBoot) {
    const linger = status.manager === 'systemd' ? ' To have it start at boot: `loginctl enable-linger`.' : '';
    printNote(`After a reboot it starts once you log in.${linger}`);
  }
  if (action !== 'uninstall' && !status.running) process.exitCode = 1;
}

function inWords({ manager, name, path, installed, running }: ServiceStatus): string {
  if (!installed) return 'No service is installed for this state folder and tmux server.';
  if (running) return `${name} is running, from ${path}.`;
  const log = manager === 'systemd' ? `\`journalctl --user -u ${name}\`` : 'courier.log in the state folder';
  return `${name} is installed, but not running. See ${log}. If Node or readback has moved, install it again.`;
}
