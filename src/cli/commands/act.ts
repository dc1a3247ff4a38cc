import { text } from 'node:stream/consumers';
import { withApi } from '../../api/api.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { printJson } from '../output.ts';

interface Options extends GlobalOptions {
  /** The agent's key. */
  agent: string;
  attach?: string;
}

/** Run by another readback, over ssh, with its request on stdin. */
export function actCommand(options: Options): Promise<void> {
  const { agent, attach } = options;
  return withApi(apiOptions(options), async (api) => {
    if (attach === undefined) printJson(await api.act(agent, await text(process.stdin)));
    else await api.attach(agent, attach);
  });
}
