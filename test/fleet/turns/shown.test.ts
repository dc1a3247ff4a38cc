import { describe, expect, test } from 'vitest';
import { startFleet } from '../../rig/fleet.ts';
import { receipt, send } from '../../rig/mail.ts';

describe.each(['claude', 'codex', 'cursor', 'grok'] as const)('with only the screen of %s', (kind) => {
  async function start() {
    const fleet = await startFleet();
    const agent = await fleet.standIn('api', kind, { faults: { holdTurns: true } });
    return {
      agent,
      deliver: async (text: string) => (await send(fleet, 'api', text)).id as string,
      outcome: (id: string) => receipt(fleet, id),
      reply: async (id: string) => (await fleet.readback(['reply', id])).stdout.trim(),
    };
  }

  test('one receipt tells each outcome', async () => {
    const { agent, deliver, outcome, reply } = await start();
    const first = await deliver('Count the tests');
    await agent.openDialog();
    expect(await outcome(first)).toMatchObject({ outcome: 'blocked' });
    await agent.closeDialog();
    expect(await outcome(first)).toMatchObject({ outcome: 'working' });
    await agent.answer('Error: 400 is in the log twice.');
    await agent.draft('half a thought');
    expect(await reply(first)).toBe('Error: 400 is in the log twice.');
    await agent.press('C-u');

    const second = await deliver('Count them again');
    await agent.failTurn('400 No such model');
    expect(await outcome(second)).toMatchObject({
      outcome: 'failed',
      outcomeDetail: expect.stringContaining('No such model'),
    });

    // Cursor shows no sign of an interrupt.
    if (kind === 'cursor') return;
    const third = await deliver('And once more');
    await agent.say('There are');
    await agent.interrupt();
    expect(await outcome(third)).toMatchObject({ outcome: 'interrupted' });
  });

  test('an answer stays with its message after later turns, also of the same text', async () => {
    const { agent, deliver, reply } = await start();
    const ids: string[] = [];
    for (const answer of ['Forty.', 'Forty-two.']) {
      ids.push(await deliver('Count the tests'));
      await agent.answer(answer);
    }
    const last = await deliver('Now the files');
    await agent.answer('Nine.');
    expect([await reply(ids[0]), await reply(ids[1]), await reply(last)]).toEqual([
      'Forty.',
      'Forty-two.',
      'Nine.',
    ]);
  });
});
