import * as z from 'zod';
import { ownName } from '../delivery/address.ts';
import type { Trackable } from '../fleet/tracking.ts';
import type { Config } from '../system/config/schema.ts';
import { ignoreFailure } from '../system/errors.ts';
import { checkFeatures } from './features.ts';
import { AGENT, ask, askOne, line, NAMED, type Named, namedOn } from './protocol.ts';
import { hostNames } from './ssh.ts';

const TRACKED = NAMED.extend({ state: AGENT.shape.state, wrapper: line });
const TRACKABLE = z.object({
  target: line,
  place: line,
  command: line,
  trackedAs: line.nullable(),
  kinds: z.array(line),
});

export async function trackOn(
  config: Config,
  host: string,
  target: string,
  kind: string,
): Promise<z.infer<typeof TRACKED>> {
  await checkFeatures(config, host, ['track']);
  return namedOn(host, await askOne(config, host, ['track', `--as=${kind}`, '--', ownName(target)], TRACKED));
}

export async function untrackOn(config: Config, host: string, target: string): Promise<Named> {
  await checkFeatures(config, host, ['track']);
  return namedOn(host, await askOne(config, host, ['untrack', '--', ownName(target)], NAMED));
}

export async function trackableOn(config: Config): Promise<Trackable[]> {
  const lists = hostNames(config).map(async (host) => {
    const panes = await ask(config, host, ['track'], TRACKABLE).catch(ignoreFailure);
    return (panes ?? []).map((pane) => ({ ...pane, target: `${host}:${pane.target}` }));
  });
  return (await Promise.all(lists)).flat();
}
