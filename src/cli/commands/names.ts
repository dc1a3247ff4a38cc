import type { Core } from '../../delivery/core.ts';
import { mayNameHost } from '../../hosts/address.ts';
import { type GlobalOptions, withCore } from '../context.ts';
import { print, printJson } from '../output.ts';

export function nameCommand(target: string, wanted: string, options: GlobalOptions): Promise<void> {
  return withCore(options, async (core) => {
    const there = await remote(core, target);
    const { name, pane, kind } = await (there?.renameOn(core, there.host, target, wanted) ??
      core.fleet.rename(target, wanted));
    if (options.json) printJson({ name, pane, kind });
    else print(`The ${kind} in ${pane} is now called ${name}.`);
  });
}

export function forgetCommand(target: string, options: GlobalOptions): Promise<void> {
  return withCore(options, async (core) => {
    const there = await remote(core, target);
    const { name, pane, kind } = await (there?.forgetOn(core, there.host, target) ??
      core.fleet.forget(target));
    if (options.json) printJson({ name, pane, kind });
    else print(`Forgot ${name}. Its undelivered messages, if any, stay in the inbox.`);
  });
}

type Remote = typeof import('../../hosts/agents.ts') & { host: string };

/** The target's host, with the commands for it. Undefined for a local target. */
async function remote(core: Core, target: string): Promise<Remote | undefined> {
  if (!mayNameHost(core.config, target)) return undefined;
  const commands = await import('../../hosts/agents.ts');
  const host = await commands.hostOfTarget(core, target);
  return host === undefined ? undefined : { ...commands, host };
}
