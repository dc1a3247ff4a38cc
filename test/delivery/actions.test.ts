import { expect, onTestFinished, test } from 'vitest';
import { openApi } from '../../src/api/api.ts';
import { startFleet } from '../rig/fleet.ts';
import { brief, send } from '../rig/mail.ts';

async function apiWith(kind, options = {}) {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', kind, options);
  const api = await openApi({ socketPath: fleet.socket, home: fleet.env.READBACK_HOME, withoutConfig: true });
  onTestFinished(api.close);
  const listed = async () => (await fleet.readback(['ls', '--json'])).json[0];
  return { fleet, agent, api, listed, key: (await listed()).key };
}

test.each(['claude', 'codex', 'cursor'])(
  "%s: a person's draft is submitted once, folded or not",
  async (kind) => {
    const { agent, api, key, listed } = await apiWith(kind);
    const texts = ['wait, first let me', brief(60)];
    for (const text of texts) {
      await expect.poll(listed).toMatchObject({ state: 'idle' });
      await agent.paste(text);
      await expect.poll(listed).toMatchObject({ state: 'draft' });
      expect(await api.submitDraft(key, (await listed()).draft)).toMatchObject({ status: 'delivered' });
    }
    expect(agent.received()).toEqual(texts);
  },
);

test('a folded draft that the agent drops is not green', async () => {
  const { agent, api, key, listed } = await apiWith('claude', { faults: { dropSubmitted: 1 } });
  await agent.paste(brief(9));
  await expect.poll(listed).toMatchObject({ state: 'draft' });
  expect(await api.submitDraft(key, (await listed()).draft)).toMatchObject({ status: 'unconfirmed' });
});

test('our own leftover is submitted under its own id', async () => {
  const { fleet, agent, api, key } = await apiWith('claude', { faults: { swallowEnters: 3 } });
  const { id } = await send(fleet, 'mgr', 'left in the box');
  expect(await api.submitDraft(key, 'left in the box')).toMatchObject({ id, status: 'delivered' });
  expect(agent.received()).toEqual(['left in the box']);
});

test('a draft that changed since it was shown, or lies under a dialog, gets no key', async () => {
  const { agent, api, key } = await apiWith('claude');
  await agent.draft('rm the old files, but not');
  for (const act of [api.submitDraft, api.clearDraft])
    await expect(act(key, 'rm the old files')).rejects.toThrow(/changed/);
  await agent.openDialog();
  for (const act of [api.submitDraft, api.clearDraft])
    await expect(act(key, 'rm the old files, but not')).rejects.toThrow();
  expect(agent.bytes()).toBe('');
});

test('a draft of several lines is cleared, and nothing is submitted', async () => {
  const { agent, api, key, listed } = await apiWith('codex');
  await agent.draft('one\n\ntwo\nthree');
  await api.clearDraft(key, (await listed()).draft);
  expect([(await listed()).state, agent.received()]).toEqual(['idle', []]);
});

test('a pane returns to the bottom from copy mode and its own view', async () => {
  const { agent, api, key, listed } = await apiWith('grok');
  await agent.scroll();
  await agent.copyMode();
  await api.unscroll(key);
  expect((await listed()).state).toBe('idle');
  expect(agent.bytes().replaceAll('\x1b[6~', '')).toBe('');
});

test('keys typed through arrive in order, and never reach the shell that an agent leaves', async () => {
  const { fleet, agent, api, key } = await apiWith('claude', { shell: true });
  await Promise.all(
    [{ bytes: 'é;' }, { paste: 'b\x1b[201~' }, { bytes: '\r' }].map((input) => api.typeThrough(key, input)),
  );
  await expect.poll(agent.received).toEqual(['é;b']);
  await agent.exit();
  const writes = await fleet.countWrites();
  await expect(api.typeThrough(key, { bytes: 'ls\r' })).rejects.toThrow(/exited/);
  expect(await writes()).toBe(0);
});

test('the forecast says what a send then does, and ls --summary counts what is left', async () => {
  const { fleet, agent, api, listed } = await apiWith('claude');
  for (const [arrange, way, status] of [
    [() => {}, 'typed', 'delivered'],
    [() => agent.holdTurn(), 'queued', 'pending'],
    [() => agent.openDialog(), 'inbox', 'inbox'],
  ]) {
    await arrange();
    expect(api.forecast(await listed(), 'text').way).toBe(way);
    expect(api.forecast(await listed(), 'text', { cannotQueue: true }).way).toBe(
      way === 'typed' ? way : 'inbox',
    );
    expect((await send(fleet, 'mgr', `to be ${way}`)).status).toBe(status);
  }
  expect((await fleet.readback(['ls', '--summary'])).stdout).toBe('1 agent · 1 blocked · 2 undelivered\n');
});

test("a draft that could not be submitted is still a person's", async () => {
  const { fleet, agent, api, key } = await apiWith('claude', { faults: { swallowEnters: 3 } });
  await agent.draft('my own words');
  const outcome = await api.submitDraft(key, 'my own words').catch((error) => error);
  expect(outcome).toMatchObject({ code: 'not-submitted' });
  expect(await send(fleet, 'mgr', 'other mail')).toMatchObject({ reason: 'draft', typed: false });
  expect(agent.bytes()).toBe('\r\r\r');
});
