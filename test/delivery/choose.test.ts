import { expect, onTestFinished, test } from 'vitest';
import { openApi } from '../../src/api/api.ts';
import { answerDialog } from '../../src/delivery/actions/choose.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import { captured } from '../agents/frames.ts';
import { startFleet } from '../rig/fleet.ts';
import { classify, profileOf } from '../rig/profiles.ts';

async function atDialog(kind, ...commands) {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', kind);
  const listed = async () => (await fleet.readback(['ls', '--json'])).json[0];
  async function open(...asked) {
    await agent.openDialog(...asked);
    await agent.shows(asked[0]);
    return (await listed()).dialog;
  }
  return {
    fleet,
    agent,
    listed,
    open,
    dialog: await open(...commands),
    choose: (...args) => fleet.readback(['choose', 'mgr', ...args.map(String), '--json']),
    chosen: () =>
      agent.events('chose-allow', 'chose-always', 'chose-deny').map(({ event, text }) => `${event} ${text}`),
  };
}

const numberOf = ({ options }, wanted) => options.find(({ effect }) => effect === wanted).number;

test.each(['claude', 'codex', 'grok', 'cursor'])(
  '%s: each choice answers its own dialog, and not the one that follows at once',
  async (kind) => {
    const { dialog, choose, chosen, listed } = await atDialog(kind, 'npm publish', 'git push');
    expect(dialog.subject).toMatch(/^npm publish/);
    expect(await choose(numberOf(dialog, 'allow'), '--dialog', dialog.id)).toMatchObject({
      exitCode: 0,
      json: [{ agent: 'mgr', effect: 'allow', dialog: dialog.id, closed: true }],
    });
    expect(chosen()).toEqual(['chose-allow npm publish']);

    expect(await choose(numberOf((await listed()).dialog, 'deny'))).toMatchObject({ exitCode: 0 });
    expect(chosen()).toEqual(['chose-allow npm publish', 'chose-deny git push']);
    expect(await listed()).toMatchObject({ dialog: null, blockedBy: null });
  },
);

test('it writes nothing for a wrong number, an earlier opening, a box with text, copy mode or no dialog', async () => {
  const { fleet, agent, dialog, choose, listed, open } = await atDialog('claude', 'npm publish');
  const refused = (error) => ({ exitCode: 2, json: [{ error }] });
  expect(await choose(9)).toMatchObject(refused('no-such-option'));
  expect(await choose('one')).toMatchObject(refused('usage'));
  await agent.closeDialog();
  await expect.poll(listed).toMatchObject({ state: 'idle' });
  expect(await choose(1)).toMatchObject(refused('no-dialog'));
  await open('npm publish');
  expect(await choose(1, '--dialog', dialog.id)).toMatchObject(refused('dialog-changed'));
  await agent.draft('half a thought');
  await agent.shows('half a thought');
  expect(await choose(1)).toMatchObject(refused('draft'));
  await agent.wipe();
  await fleet.tmux('copy-mode', '-t', agent.pane);
  expect(await choose(1)).toMatchObject(refused('no-dialog'));
  expect(agent.bytes()).toBe('');
});

test('an identical dialog that follows at once is neither taken for a close nor answered', async () => {
  const { fleet, dialog, choose, chosen } = await atDialog('codex', 'npm publish', 'npm publish');
  const both = await Promise.all([choose(1, '--dialog', dialog.id), choose(1, '--dialog', dialog.id)]);
  expect(both.map(({ exitCode, json }) => `${exitCode} ${json[0].error}`).sort()).toEqual([
    '2 dialog-changed',
    '5 not-closed',
  ]);
  expect((await fleet.readback(['report'])).stdout).toContain(
    'allowed once (not seen to close): npm publish',
  );
  expect(chosen()).toEqual(['chose-allow npm publish']);
});

test('a frozen agent gets no Enter, and its highlight is put back', async () => {
  const { agent, choose, chosen } = await atDialog('codex', 'npm publish');
  await agent.fault({ pasteLag: 'held' });
  await agent.paste('freeze');
  expect(await choose(3)).toMatchObject({ exitCode: 1, json: [{ error: 'not-selected' }] });
  await agent.catchUp();
  expect(chosen()).toEqual([]);
  expect(await choose(1)).toMatchObject({ exitCode: 0 });
  expect(chosen()).toEqual(['chose-allow npm publish']);
});

test('a choice that fails halfway puts the highlight back where it was', async () => {
  const frame = captured('codex/dialog-highlight-moved');
  const reading = classify(frame);
  const dialog = { ...reading.dialog, id: 'd1' };
  const arrows = [];
  let now = 0;
  // It reads one arrow, and freezes.
  const look = async () => {
    const control = { ...dialog.control, selected: arrows.length > 0 ? 2 : 1 };
    return {
      key: 'k',
      tick: now,
      profile: profileOf('codex'),
      dialog,
      reading: { ...reading, dialog: { ...dialog, control } },
    };
  };
  const ledger = new MailLedger((await startFleet()).env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  const clock = {
    now: () => now,
    tick: () => now,
    async sleep(ms) {
      now += ms;
    },
  };
  const sender = { clock, store: ledger, panes: { look, press: async (_, bytes) => arrows.push(bytes) } };
  const request = { key: 'k', agent: 'mgr', by: 'me', numbers: [3] };
  await expect(answerDialog(sender, ledger, request)).rejects.toMatchObject({ code: 'not-selected' });
  expect(arrows).toEqual(['\x1b[B', '\x1b[B', '\x1b[A', '\x1b[A']);
});

test('another process agrees on the id, and a choice is in the report until it is 30 days old', async () => {
  const { fleet, dialog, choose } = await atDialog('claude', 'npm publish');
  const api = await openApi({ socketPath: fleet.socket, home: fleet.env.READBACK_HOME, withoutConfig: true });
  onTestFinished(api.close);
  expect((await api.list()).agents[0].dialog).toEqual(dialog);
  await choose(1);
  const reported = async () => (await fleet.readback(['report', '--json', '--since', '900h'])).json;
  expect(await reported()).toMatchObject([
    { type: 'choice', agent: 'mgr', subject: 'npm publish', label: 'Yes', closed: true },
  ]);

  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  ledger.db.run('UPDATE choices SET at = ?', Date.now() - 31 * 86_400_000);
  expect(await reported()).toHaveLength(1);
  ledger.tidy();
  expect(await reported()).toEqual([]);
});
