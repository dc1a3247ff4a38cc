import { Refusal } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import { paneOf } from '../fleet/occupant.ts';
import { attachTo, isInside, switchTo } from '../tmux/client.ts';
import { lookAt } from './actions/at-pane.ts';
import { clearDraft } from './actions/clear-draft.ts';
import { submitDraft } from './actions/submit-draft.ts';
import { typeThrough } from './actions/type-through.ts';
import { unscroll } from './actions/unscroll.ts';
import type { Core } from './core.ts';
import { Courier } from './courier/courier.ts';
import { ensureCourier } from './courier/detach.ts';
import type { Desk } from './desk.ts';
import { forecast } from './forecast.ts';
import { cancel, retry } from './mail.ts';
import { lastReply } from './peek.ts';
import { sendTo } from './send/send.ts';
import { Watcher } from './watch.ts';

export function openDesk(core: Core): Desk {
  const { home, messages } = core.ledger;
  const watchers = new Set<Watcher>();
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
    const [first, ...others] = (await core.fleet.roll()).agents.filter(({ key }) => keys.includes(key));
    if (first && others.length + 1 === new Set(keys).size) return [first, ...others];
    throw new Refusal('no-such-target', 'An agent that you chose is no longer there, so nothing was done.');
  }

  return {
    home,
    watch(listener) {
      const watcher = new Watcher(core, listener, new Courier(core));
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
    forecast: (agent, text) =>
      forecast(
        agent,
        text,
        core.config,
        agent.draftId !== null && messages.get(agent.draftId).watch === null,
      ),

    acknowledge(id) {
      core.ledger.alarms.acknowledge(id);
      nudge();
    },
    reply: async (key) => (await lastReply(core, { key, pane: paneOf(key) }))?.text ?? null,

    rename: (key, name) =>
      tracked(lookAt(core, key).then(async ({ pane }) => void (await core.fleet.rename(pane.id, name)))),
    submitDraft: (key, draft) => tracked(agentsBy([key]).then(([agent]) => submitDraft(core, agent, draft))),
    clearDraft: (key, draft) => tracked(clearDraft(core, key, draft)),
    unscroll: (key) => tracked(unscroll(core, key)),
    typeThrough(key, input) {
      const typed = typing.then(() => typeThrough(core, key, input));
      typing = typed.catch(() => {});
      return tracked(typed);
    },
    async visit(key, lend) {
      if (isInside(core.tmux)) return switchTo(core.tmux, paneOf(key));
      await lend(() => attachTo(core.tmux, paneOf(key)));
      return null;
    },

    async close() {
      await Promise.allSettled([...inFlight, ...[...watchers].map((watcher) => watcher.stop())]);
      ensureCourier(core);
      core.close();
    },
  };
}
