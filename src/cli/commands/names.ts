import { type GlobalOptions, withCore } from '../context.ts';
import { print, printJson } from '../output.ts';

export function nameCommand(target: string, name: string, options: GlobalOptions): Promise<void> {
  return withCore(options, async ({ fleet }) => {
    const { pane, kind } = await fleet.rename(target, name);
    if (options.json) printJson({ name, pane, kind });
    else print(`The ${kind} in ${pane} is now called ${name}.`);
  });
}

export function forgetCommand(target: string, options: GlobalOptions): Promise<void> {
  return withCore(options, async ({ fleet }) => {
    const { name, pane, kind } = await fleet.forget(target);
    if (options.json) printJson({ name, pane, kind });
    else print(`Forgot ${name}. Its undelivered messages, if any, stay in the inbox.`);
  });
}
