import { courierMail } from '../courier/mail.ts';
import { survey } from '../courier/survey.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Failure } from '../system/errors.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';

/** `undelivered` also counts the mail to an earlier agent of its name. */
export type ListedAgent = Agent & { undelivered: number };

export interface OtherPane {
  id: string;
  session: string;
  window: string;
  cwd: string;
  command: string;
}

interface Listing {
  agents: ListedAgent[];
  /** The local panes that hold no agent. */
  otherPanes: OtherPane[];
  /** Set where no tmux server is running here. */
  noServer: Failure | null;
}

/** Every agent, here and on the hosts. `onLocal` gets the local ones first, without waiting for any host. */
export async function list(
  { config, ledger, server }: Context,
  onLocal?: (local: Listing) => void,
  { withTasks = true } = {},
): Promise<Listing> {
  const withMail = (agents: Agent[]): ListedAgent[] => {
    const open = courierMail(ledger.messages, server.socket);
    const count = ({ key, name }: Agent): number =>
      open.filter(({ agent, recipient }) => agent === key || recipient === name).length;
    return agents.map((agent) => ({ ...agent, undelivered: count(agent) }));
  };
  const remote = config.hosts ? loadHosts().then((hosts) => hosts.listHosts(config, ledger.home)) : [];
  const seen = await survey(server.fleet, server.sender);
  const otherPanes = seen.otherPanes.map(({ id, session, window, cwd, facts }) => ({
    id,
    session,
    window,
    cwd,
    command: facts.pane_current_command ?? '',
  }));
  const { agents } = withTasks ? await server.fleet.describe(seen) : seen;
  const local = { agents: withMail(agents), otherPanes, noServer: seen.noServer };
  onLocal?.(local);
  return { ...local, agents: [...local.agents, ...withMail(await remote)] };
}
