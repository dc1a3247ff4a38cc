import { expect, onTestFinished, test, vi } from 'vitest';
import { openApi } from '../../../src/api/api.ts';
import { mergeConversation } from '../../../src/delivery/conversation.ts';
import { brief } from '../../rig/mail.ts';
import type { RealAgent } from '../agent.ts';
import { fillScreen } from '../scroll.ts';
import type { Borrow } from '../session.ts';
import { SELDOM, until } from '../wait.ts';

export function actions(agent: RealAgent, borrow: Borrow) {
  async function atDesk() {
    const session = await borrow();
    const { socket, env } = session.fleet;
    vi.stubEnv('READBACK_COURIER', 'off');
    const api = await openApi({ socketPath: socket, home: env.READBACK_HOME, withoutConfig: true });
    onTestFinished(api.close);
    const listed = async () => (await session.fleet.readback(['ls', '--json'])).json[0];
    return { ...session, api, listed, key: (await listed()).key };
  }

  test('a draft of two lines, with the cursor inside it, is cleared', async () => {
    const { pane, api, key, listed, model } = await atDesk();
    await pane.paste('never mind this\nnor that');
    await pane.shows('nor that');
    await pane.press('Left', 'Left');
    await api.clearDraft(key, 'never mind this\nnor that');
    await expect.poll(listed, SELDOM).toMatchObject({ draft: '' });
    expect(model.copiesOf('never mind')).toBe(0);
  });

  test("a conversation has a long message once, and then a person's prompt", async () => {
    const { api, listed, send, prompt, fleet } = await atDesk();
    const text = `!Conversation\n${brief(60)}`;
    const { id } = await send(text);
    expect((await fleet.readback(['reply', id, '--wait', '2m'])).exitCode).toBe(0);
    await prompt('and what then');
    async function lastTwo() {
      const agent = await listed();
      const exchanges = mergeConversation(api.conversation(agent).exchanges, await api.recentTurns(agent));
      return exchanges
        .slice(-2)
        .map(({ receipt, text, answer }) => [receipt?.id ?? text.trim(), answer?.text.trim()]);
    }
    await expect.poll(lastTwo, SELDOM).toEqual([
      [id, 'Understood.'],
      ['and what then', 'Understood.'],
    ]);
  });

  test('a folded draft is submitted once', async () => {
    const { pane, api, key, listed, model } = await atDesk();
    const text = `Left in the box\n${brief(60)}`;
    await pane.paste(text);
    const draft = await until('the draft', async () => {
      const agent = await listed();
      return agent.state === 'draft' && agent.draft;
    });
    expect(await api.submitDraft(key, draft)).toMatchObject({ status: 'delivered' });
    await expect.poll(() => model.copiesOf(text)).toBe(1);
  });

  test.skipIf(!agent.signs.scrolled)('its own scrolled view returns to the bottom', async () => {
    const session = await atDesk();
    const { pane, api, key, listed, becomes } = session;
    await fillScreen(session);
    await pane.press('PageUp');
    await becomes('scrolled');
    await api.unscroll(key);
    await expect.poll(listed, SELDOM).toMatchObject({ state: 'idle' });
  });
}
