import type { Command } from 'commander';
import { lazy } from './lazy.ts';

export function addProfileCommands(program: Command): void {
  const profile = program.command('profile').description('teach readback an agent, or mend one');
  profile
    .command('show')
    .description("print a kind's profile, to start your own from")
    .argument('<kind>')
    .action(lazy(async () => (await import('./commands/show-profile.ts')).showProfileCommand));
  profile
    .command('check')
    .description('read labelled frames with a profile, and say which fail')
    .argument('<kind>')
    .argument('<folder>', 'holds frames from `explain --save`, each with its true state in "expect"')
    .action(lazy(async () => (await import('./commands/check-profile.ts')).checkProfileCommand));
}
