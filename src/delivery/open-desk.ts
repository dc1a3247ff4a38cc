import { Refusal } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import { paneOf } from '../fleet/occupant.ts';
import { hostOf } from '../hosts/address.ts';
import { attachTo, isInside, switchTo } from '../tmux/client.ts';
import { lookAt } from './actions/at-pane.ts';
import { clearDraft } from './actions/clear-draft.ts';
import { submitDraft } from './actions/submit-draft.ts';
import { typeThrough } from './actions/type-through.ts';
import { unscroll } from './actions/unscroll.ts';
import type { Core } from './core.ts';
import { Courier } from './courier/courier.ts';
import { ensureCourier } from './courier/detach.ts';
import { isCourierRunning } from './courier/election.ts';
import { startEnvoy } from './courier/envoy.ts';
import { mailAhead } from './courier/order.ts';
import type { Desk } from './desk.ts';
import { type Backlog, forecast } from './forecast.ts';
import { isSpent } from './leftover.ts';
import { cancel, retry } from './mail.ts';
import { lastReply } from './peek.ts';
import { sendTo } from './send/send.ts';
import { type Watching, watchAll } from './watch-all.ts';

export function openDesk(core: Core): Desk {
  const { home, messages } = core.ledger;
  const watchers = new Set<Watching>();
  const stopEnvoy = startEnvoy(core);
  const inFlight = new Set<Promise<unknown>>();
  let typing: Promise<unknown> = Promise.resolve();

  function nudge(): void {
    for (const watcher of watchers) watcher.nudge();
  }

  async function tracked<Result>(work: Promise<Result>): Promise<Result> {
    inFlight.add(work);
    try {
      return await work;
    } finally {
      nudge();
      inFlight.delete(work);
    }
  }

  async function agentsBy(keys: string[]): Promise<[Agent, ...Agent[]]> {
    const [here, there] = await Promise.all([
      keys.every(hostOf) ? [] : core.localAgents(),
      keys.some(hostOf)
        ? import('../hosts/agents.ts').then(({ agentsByKey }) => agentsByKey(core, keys))
        : [],
    ]);
    const [first, ...others] = [...here.filter(({ key }) => keys.includes(key)), ...there];
    if (first && others.length + 1 === new Set(keys).size) return [first, ...others];
    throw new Refusal('no-such-target', 'An agent that you chose is no longer there, so nothing was done.');
  }

  async function rename(key: string, name: string): Promise<void> {
    const host = hostOf(key);
    if (!host) return void (await core.fleet.rename((await lookAt(core, key)).pane.id, name));
    const [{ pane }] = await agentsBy([key]);
    await (await import('../hosts/agents.ts')).renameOn(core, host, pane, name);
  }

  return {
    home,
    watch(listener) {
      const watcher = watchAll(core, listener, { courier: new Courier(core), frames: true });
      watchers.add(watcher);
      return () => void watcher.stop();
    },
    send(keys, text, whenRecorded) {
      const onRecorded = (): void => {
        whenRecorded?.();
        nudge();
      };
      return tracked(agentsBy(keys).then((recipients) => sendTo(core, recipients, text, { onRecorded })));
    },
    retry: (id) => tracked(retry(core, id)),
    cancel: (id) => tracked(cancel(core, id)),
    inspect: (id) => ({ text: messages.text(messages.get(id).body), timeline: messages.timeline(id) }),
    forecast: (agent, text) => forecast(agent, text, core.config, backlogOf(core, agent)),

    acknowledge(id) {
      core.ledger.alarms.acknowledge(id);
      nudge();
    },
    reply: async (key) => (await lastReply(core, { key, pane: paneOf(key) }))?.text ?? null,

    rename: (key, name) => tracked(rename(key, name)),
    submitDraft: async (key, draft) =>
      tracked(agentsBy([local(key)]).then(([agent]) => submitDraft(core, agent, draft))),
    clearDraft: async (key, draft) => tracked(clearDraft(core, local(key), draft)),
    unscroll: async (key) => tracked(unscroll(core, local(key))),
    typeThrough(key, input) {
      const typed = typing.then(() => typeThrough(core, local(key), input));
      typing = typed.catch(() => {});
      return tracked(typed);
    },
    async visit(key, lend) {
      const pane = paneOf(local(key));
      if (isInside(core.tmux)) {
        const wayBack = await switchTo(core.tmux, pane);
        return wayBack ? { at: 'pane', wayBack } : { at: 'popup' };
      }
      await lend(() => attachTo(core.tmux, pane));
      return { at: 'deck' };
    },

    async close() {
      await Promise.allSettled([...inFlight, stopEnvoy(), ...[...watchers].map((watcher) => watcher.stop())]);
      ensureCourier(core);
      core.close();
    },
  };
}

function backlogOf(core: Core, agent: Agent): Backlog {
  return {
    keptText: agent.draftId !== null && isSpent(core.ledger.messages.get(agent.draftId)),
    olderMail: mailAhead(core.openMail(), agent).length > 0 && isCourierRunning(core),
  };
}

/** For what acts on a pane directly. */
function local(key: string): string {
  const host = hostOf(key);
  if (host)
    throw new Refusal('remote', `That works only on this machine's agents. Open the deck on ${host} for it.`);
  return key;
}
