import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FRESH_MS } from '../../src/delivery/decide.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import { expectFailure } from '../ledger/failure.ts';
import { startFleet } from '../rig/fleet.ts';
import { enters, receipt, receiptFrom, send } from '../rig/mail.ts';
import { killIfAlive, liveProcesses } from '../rig/processes.ts';
import type { Faults } from '../stand-in/protocol.ts';

const TEXT = 'Rebase onto main and run the tests';

/** A send that the faults hold at some stage, for the test to interfere with. */
async function stage(faults: Faults = {}) {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude', { faults });
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());

  async function sendUntil(hasGotThere: () => boolean) {
    const sender = fleet.spawn(['send', 'mgr', TEXT, '--json']);
    await expect.poll(hasGotThere).toBe(true);
    return {
      id: ledger.messages.log({})[0].id,
      signal: (signal: NodeJS.Signals) => sender.kill(signal),
      async kill() {
        sender.kill('SIGKILL');
        expect(await sender).toMatchObject({ signal: 'SIGKILL' });
      },
      async outcome() {
        const { exitCode, stdout, stderr } = await sender;
        return { exitCode, stderr, ...JSON.parse(stdout) };
      },
    };
  }

  /** Stops the private server, and returns the function that wakes it. */
  async function hangTmux() {
    const server = Number(await fleet.tmux('display-message', '-p', '#{pid}'));
    const wake = () => killIfAlive(server, 'SIGCONT');
    onTestFinished(wake);
    process.kill(server, 'SIGSTOP');
    return wake;
  }

  /** Takes the pane's lease, and returns the function that gives it up. */
  async function holdPane() {
    await fleet.readback(['ls']);
    const ticket = ledger.leases.draw(ledger.knownAgents.on(fleet.socket)[0].key);
    return () => ledger.leases.release(ticket);
  }

  const recorded = () => ledger.messages.sending().length > 0;
  const pasted = () => agent.bytes().includes(TEXT);
  const pressed = () => enters(agent) > 0;
  return { fleet, agent, ledger, sendUntil, hangTmux, holdPane, recorded, pasted, pressed };
}

describe('a sender that is killed', () => {
  test('while it waits for the pane leaves its message in the inbox', async () => {
    const { fleet, agent, sendUntil, holdPane, recorded } = await stage();
    const release = await holdPane();
    const sender = await sendUntil(recorded);
    await sender.kill();
    release();

    expect(await receipt(fleet, sender.id)).toMatchObject({
      exitCode: 4,
      reason: 'sender-died',
      typed: false,
    });
    expect(await fleet.readback(['read', sender.id])).toMatchObject({ stdout: TEXT });
    expect(agent.bytes()).toBe('');
  });

  test('after the paste has its message finished by the next sender, ahead of that one', async () => {
    const { fleet, agent, sendUntil, pasted } = await stage({ pasteLag: 'held' });
    const sender = await sendUntil(pasted);
    await sender.kill();
    await agent.fault({ pasteLag: 0 });
    await agent.catchUp();

    await send(fleet, 'mgr', 'Then report back');
    await expect.poll(agent.received).toEqual([TEXT, 'Then report back']);
    expect(await receipt(fleet, sender.id)).toMatchObject({ exitCode: 0 });
  });

  test('after the paste has no key pressed for it once a person has added to the box', async () => {
    const { fleet, agent, sendUntil, pasted } = await stage({ pasteLag: 'held' });
    const sender = await sendUntil(pasted);
    await sender.kill();
    await agent.catchUp();
    await agent.draft(', but not yet');

    expect(await receipt(fleet, sender.id)).toMatchObject({ exitCode: 5, reason: 'sender-died' });
    expect(enters(agent)).toBe(0);
  });

  test('after the press is delivered by the echo that comes later', async () => {
    const { fleet, agent, sendUntil, pressed } = await stage({ echoLag: 'held' });
    const sender = await sendUntil(pressed);
    await sender.kill();
    await agent.catchUp();

    expect(await receipt(fleet, sender.id)).toMatchObject({ exitCode: 0 });
    expect([enters(agent), agent.received()]).toEqual([1, [TEXT]]);
  });

  test('after a press that was swallowed is unconfirmed, and nobody presses again', async () => {
    const { fleet, agent, sendUntil, pressed } = await stage({ swallowEnters: 3 });
    const sender = await sendUntil(pressed);
    await sender.kill();
    const presses = enters(agent);

    expect(await receipt(fleet, sender.id)).toMatchObject({ exitCode: 5, reason: 'sender-died' });
    expect([enters(agent), agent.received()]).toEqual([presses, []]);
  });
});

test.each([
  ['another process has taken over', true],
  ['nobody has taken over', false],
])('a stopped sender wakes with its lease gone, and %s: one press in all', async (_, isTakenOver) => {
  const { fleet, agent, ledger, sendUntil, pasted } = await stage({ pasteLag: 'held' });
  const sender = await sendUntil(pasted);
  sender.signal('SIGSTOP');
  ledger.db.run('UPDATE leases SET expiresAt = 0');
  await agent.catchUp();
  if (isTakenOver) expect(await receipt(fleet, sender.id)).toMatchObject({ exitCode: 0 });
  sender.signal('SIGCONT');

  expect(await sender.outcome()).toMatchObject({ exitCode: 0, status: 'delivered' });
  expect([enters(agent), agent.received()]).toEqual([1, [TEXT]]);
});

test('a sender that waited for a locked ledger looks again before it pastes', async () => {
  const { fleet, agent, ledger, sendUntil, holdPane, recorded } = await stage();
  const release = await holdPane();
  const sender = await sendUntil(recorded);
  await fleet.tmux('set-hook', '-g', 'after-capture-pane', 'set-option -g @looked yes');
  const hog = new DatabaseSync(ledger.db.path, { timeout: 15_000 });
  sender.signal('SIGSTOP');
  release();
  hog.exec('BEGIN IMMEDIATE');
  sender.signal('SIGCONT');

  await expect.poll(() => fleet.tmux('show-options', '-gqv', '@looked')).toBe('yes');
  const lookedAt = Date.now();
  await agent.draft('half a thought');
  await expect.poll(() => Date.now() - lookedAt).toBeGreaterThan(FRESH_MS);
  hog.close();

  expect(await sender.outcome()).toMatchObject({ exitCode: 4, reason: 'draft', typed: false });
  expect(agent.bytes()).toBe('');
});

describe('a tmux that hangs', () => {
  test('before the record is an error, and nothing is recorded', async () => {
    const { fleet, agent, ledger, hangTmux } = await stage();
    const wake = await hangTmux();
    expectFailure(
      await fleet.readback(['send', 'mgr', TEXT, '--json']),
      'tmux-hung',
      'stopped or overloaded',
    );
    wake();
    expect([ledger.messages.log({}), agent.bytes()]).toEqual([[], '']);
  });

  test('after the paste leaves the message in the inbox, for a retry to press', async () => {
    const { fleet, agent, sendUntil, hangTmux, pasted } = await stage({ pasteLag: 'held' });
    const sender = await sendUntil(pasted);
    const wake = await hangTmux();
    const detail = expect.stringContaining('tmux did not answer');
    expect(await sender.outcome()).toMatchObject({ exitCode: 4, reason: 'error', typed: true, detail });
    wake();
    await agent.catchUp();

    expect(await receiptFrom(fleet, ['retry', sender.id])).toMatchObject({ exitCode: 0 });
    expect(agent.received()).toEqual([TEXT]);
  });

  test('after the press leaves it unconfirmed, until the echo can be seen', async () => {
    const { fleet, agent, sendUntil, hangTmux, pressed } = await stage({ echoLag: 'held' });
    const sender = await sendUntil(pressed);
    const wake = await hangTmux();
    expect(await sender.outcome()).toMatchObject({ exitCode: 5, reason: 'error' });
    wake();
    await agent.catchUp();

    expect(await receipt(fleet, sender.id)).toMatchObject({ exitCode: 0 });
  });
});

test('after tmux restarts, nothing is typed into the stranger that has the same pane id', async () => {
  const { fleet, agent, sendUntil, pasted } = await stage({ pasteLag: 'held' });
  const sender = await sendUntil(pasted);
  sender.signal('SIGSTOP');
  const server = Number(await fleet.tmux('display-message', '-p', '#{pid}'));
  await fleet.tmux('kill-server');
  await expect.poll(async () => (await liveProcesses()).some(({ pid }) => pid === server)).toBe(false);
  const stranger = await fleet.standIn('stranger', 'claude');
  expect(stranger.pane).toBe(agent.pane);
  await stranger.say(TEXT, 'user');
  await stranger.draft(TEXT);
  sender.signal('SIGCONT');

  expect(await sender.outcome()).toMatchObject({ exitCode: 4, reason: 'exited' });
  expect(await receiptFrom(fleet, ['retry', sender.id])).toMatchObject({ exitCode: 4, reason: 'exited' });
  expect(await fleet.readback(['read', sender.id])).toMatchObject({ stdout: TEXT });
  expect(stranger.bytes()).toBe('');
});
