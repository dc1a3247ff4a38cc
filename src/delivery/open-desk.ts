import { Refusal } from '../errors.ts';
import type { Core } from './core.ts';
import type { Desk } from './desk.ts';
import { cancel, retry } from './mail.ts';
import type { Receipt } from './receipt.ts';
import { sendTo } from './send/send.ts';
import { Watcher } from './watch.ts';

export function openDesk(core: Core): Desk {
  const { home, messages } = core.ledger;
  const watchers = new Set<Watcher>();
  const inFlight = new Set<Promise<unknown>>();
  const nudge = (): void => {
    for (const watcher of watchers) watcher.nudge();
  };

  async function tracked<Result>(work: Promise<Result>): Promise<Result> {
    inFlight.add(work);
    try {
      return await work;
    } finally {
      nudge();
      inFlight.delete(work);
    }
  }

  async function send(keys: string[], text: string, onRecorded?: () => void): Promise<Receipt[]> {
    const { agents } = await core.fleet.roll();
    const recipients = agents.filter(({ key }) => keys.includes(key));
    if (recipients.length === 0 || recipients.length < new Set(keys).size) {
      throw new Refusal(
        'no-such-target',
        'A recipient is no longer there, so nothing was sent. Choose the recipients again.',
      );
    }
    return sendTo(core, recipients, text, {
      onRecorded() {
        onRecorded?.();
        nudge();
      },
    });
  }

  return {
    home,
    watch(listener) {
      const watcher = new Watcher(core, listener);
      watchers.add(watcher);
      return () => void watcher.stop();
    },
    send: (keys, text, onRecorded) => tracked(send(keys, text, onRecorded)),
    retry: (id) => tracked(retry(core, id)),
    cancel: (id) => tracked(cancel(core, id)),
    inspect: (id) => ({ text: messages.text(messages.get(id).body), timeline: messages.timeline(id) }),
    async close() {
      await Promise.allSettled([...inFlight, ...[...watchers].map((watcher) => watcher.stop())]);
      core.close();
    },
  };
}
