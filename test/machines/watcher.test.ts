// What a watch shows while tmux cannot be read.
import { expect, onTestFinished, test } from 'vitest';
import type { Agent } from '../../src/fleet/agent.ts';
import type { Survey } from '../../src/fleet/fleet.ts';
import { type MailOverview, type Overview, Watcher } from '../../src/machines/watcher.ts';
import { Failure } from '../../src/system/errors.ts';

const NO_MAIL: MailOverview = { receipts: [], alarms: [], warnings: [], courier: false };

function watching(sources: { survey(): Promise<Survey>; mail(): MailOverview }) {
  let latest: Overview | undefined;
  const watcher = new Watcher(sources, (overview) => {
    latest = overview;
  });
  onTestFinished(() => watcher.stop());
  return expect.poll(() => latest);
}

const failing = (code: string) => () => Promise.reject(new Failure(code, 'tmux cannot be read'));

test('with no tmux, a new alarm still shows, and stays if the ledger fails too', async () => {
  const sources = { survey: failing('no-tmux'), mail: () => NO_MAIL };
  const shown = watching(sources);
  await shown.toMatchObject({ trouble: { code: 'no-tmux' }, alarms: [] });

  const alarms = [{ id: 'k3f9x2', cause: 'overdue' as const, to: 'build1:api', detail: 'It is late', at: 1 }];
  sources.mail = () => ({ ...NO_MAIL, alarms });
  await shown.toMatchObject({ alarms });

  sources.survey = failing('error');
  sources.mail = () => {
    throw new Failure('ledger-unusable', 'disk I/O error');
  };
  await shown.toMatchObject({ trouble: { code: 'error' }, alarms });
});

test('an agent that can no longer be seen keeps nothing of its screen', async () => {
  const agent = { key: 'a', state: 'blocked', blockedBy: 'usage-limit', question: 'Limit reached' } as Agent;
  const seen: Survey = { agents: [agent], observations: new Map(), otherPanes: [], noServer: null };
  const sources = { survey: async () => seen, mail: () => NO_MAIL };
  const shown = watching(sources);
  await shown.toMatchObject({ agents: [{ state: 'blocked' }] });

  sources.survey = failing('tmux-timeout');
  await shown.toMatchObject({ agents: [{ state: 'unknown', blockedBy: null, question: null }] });
});
