import { describe, expect, test } from 'vitest';
import { KINDS } from '../../src/demo/stand-in/behaviours.ts';
import { startFleet } from '../rig/fleet.ts';
import { classify } from '../rig/profiles.ts';

// The stand-ins' screens and the profiles are each drawn from the real agents, so here each checks the other.
describe.each(KINDS)('the %s stand-in', (kind) => {
  test.each([
    [100, 30],
    [37, 16],
  ])('reads as the real agent would at %i×%i', async (width, height) => {
    const fleet = await startFleet();
    const agent = await fleet.standIn('a', kind);
    await agent.resize(width, height);
    const reads = (reading: object) =>
      expect.poll(async () => classify(await agent.frame()), { timeout: 10_000 }).toMatchObject(reading);

    await reads({ kind, state: 'idle', draft: '' });
    await agent.paste('first message');
    await reads({ state: 'draft', draft: 'first message' });
    await agent.press('Enter');
    await expect.poll(() => agent.events('turn-ended')).toHaveLength(1);
    await reads({
      state: 'idle',
      history: expect.arrayContaining([{ text: 'first message', opens: 'user' }]),
    });
    expect(await agent.screen()).toContain('stand-in');

    await agent.holdTurn();
    await reads({ state: 'busy', draft: '', queued: false });
    await agent.paste('second message');
    await agent.press(kind === 'codex' ? 'Tab' : 'Enter');
    await reads({ state: 'busy', draft: '', queue: ['second message'] });
    await agent.openDialog();
    await reads({ state: 'blocked' });
    await agent.closeDialog();
    await agent.finishTurn();
    await reads({ state: 'idle', queued: false });
    expect(agent.received()).toEqual(['first message', 'second message']);

    await agent.draft('ask @no');
    await reads({ state: 'blocked' });
    await agent.wipe();
    await (kind === 'cursor' ? agent.copyMode() : agent.press('PageUp'));
    await reads({ state: 'scrolled' });
    await agent.openFilter();
    await agent.shows(kind === 'grok' ? 'filter:' : 'stand-in');
    await reads({ state: 'scrolled' });
  });
});
