import type { Core } from '../core.ts';

/** Follows the mail to other hosts, if the config has any. Returns the function that ends it. */
export function startEnvoy(core: Core, log?: (line: string) => void): () => Promise<void> {
  const ending = new AbortController();
  const serving =
    core.config.hosts &&
    import('../../hosts/envoy.ts').then(({ serveHosts }) => serveHosts(core, ending.signal, log));
  return async () => {
    ending.abort();
    await serving;
  };
}
