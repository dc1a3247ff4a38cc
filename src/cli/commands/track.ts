import { type Api, withApi } from '../../api/api.ts';
import { Refusal } from '../../system/errors.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { print, printJson, printNote, table } from '../output.ts';

interface Options extends GlobalOptions {
  as?: string;
}

export async function trackCommand(target: string | undefined, options: Options): Promise<void> {
  const { as: wanted, json } = options;
  if (target === undefined && wanted === undefined)
    return withApi(apiOptions(options), (api) => listTrackable(api, json));
  if (target === undefined || wanted === undefined)
    throw new Refusal('usage', 'Name a pane and a kind, as in `readback track %3 --as claude`.');
  const tracked = await withApi(apiOptions(options), (api) => api.track(target, wanted));
  if (json) return printJson(tracked);
  const { name, pane, kind, state, wrapper } = tracked;
  print(`Tracking the ${kind} in ${pane} as ${name}, until its ${wrapper} ends. Its state is ${state}.`);
  if (state === 'unknown' || state === 'starting')
    printNote(`Nothing is typed there until its box shows. \`readback explain ${pane}\` says what is seen.`);
}

async function listTrackable(api: Api, json: boolean | undefined): Promise<void> {
  const panes = (await Promise.all([api.trackable(), api.trackableOnHosts()])).flat();
  if (json) return printJson(panes);
  if (panes.length === 0)
    return printNote('No pane can be tracked: each holds a known agent, or only a shell.');
  const rows = panes.map(({ target, place, command, trackedAs }) => [
    target,
    place,
    trackedAs ?? '-',
    command,
  ]);
  print(...table(rows));
}

export async function untrackCommand(target: string, options: GlobalOptions): Promise<void> {
  const untracked = await withApi(apiOptions(options), (api) => api.untrack(target));
  if (options.json) printJson(untracked);
  else print(`${untracked.name} is no longer tracked. Its undelivered messages, if any, stay in the inbox.`);
}
