import type { Context } from './shared/context.ts';

/** Throws where tmux is missing or hung. A watch would only report that as trouble, and go on. */
export async function checkTmux({ server }: Context): Promise<void> {
  await server.fleet.listAgents();
}
