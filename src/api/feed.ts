import type { Context } from './shared/context.ts';
import { watch } from './watch.ts';

/** A host's side of another readback's watch: prints each change until `until` settles. */
export async function feed(
  context: Context,
  withFrames: boolean,
  print: (update: object) => void,
  until: Promise<unknown>,
): Promise<void> {
  const { Feed } = await import('../machines/feed.ts');
  await context.server.fleet.listAgents();
  const updates = new Feed(withFrames, print);
  const stop = watch(context, (overview) => updates.show(overview));
  await until;
  updates.stop();
  await stop();
}
