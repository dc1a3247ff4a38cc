import { describe, expect, onTestFinished, test } from 'vitest';
import { openApi } from '../../src/api/api.ts';
import { brief } from '../rig/mail.ts';
import { REAL_AGENTS } from './agents.ts';
import { shareSession } from './session.ts';

describe.each(REAL_AGENTS)("the operator's actions on $kind", (agent) => {
  const borrow = shareSession(agent);

  async function atDesk() {
    const session = await borrow();
    const { socket, env } = session.fleet;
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
    await api.clearDraft(key, (await listed()).draft);
    expect([(await listed()).draft, model.copiesOf('never mind')]).toEqual(['', 0]);
  });

  test('a folded draft is submitted once', async () => {
    const { pane, api, key, listed, model } = await atDesk();
    await pane.paste(brief(60));
    await expect.poll(listed).toMatchObject({ state: 'draft' });
    expect(await api.submitDraft(key, (await listed()).draft)).toMatchObject({ status: 'delivered' });
    await expect.poll(() => model.copiesOf(brief(60))).toBe(1);
  });

  test.skipIf(!agent.signs.scrolled)('its own scrolled view returns to the bottom', async () => {
    const { pane, api, key, listed, prompt, becomes } = await atDesk();
    await prompt('LONGREPLY please');
    // Grok may rest at the start of a reply that came fast.
    await pane.shows(agent.signs.scrolled === 'unmarked' ? 'Line 80 of the reply' : /Line \d\d of the reply/);
    await becomes('idle');
    await pane.press('PageUp');
    await becomes('scrolled');
    await api.unscroll(key);
    expect((await listed()).state).toBe('idle');
  });
});
