import { withApi } from '../../api/api.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { print, printJson } from '../output.ts';

export async function nameCommand(target: string, wanted: string, options: GlobalOptions): Promise<void> {
  const { name, pane, kind } = await withApi(apiOptions(options), (api) => api.rename(target, wanted));
  if (options.json) printJson({ name, pane, kind });
  else print(`The ${kind} in ${pane} is now called ${name}.`);
}

export async function forgetCommand(target: string, options: GlobalOptions): Promise<void> {
  const { name, pane, kind } = await withApi(apiOptions(options), (api) => api.forget(target));
  if (options.json) printJson({ name, pane, kind });
  else print(`Forgot ${name}. Its undelivered messages, if any, stay in the inbox.`);
}
