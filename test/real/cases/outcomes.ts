import { expect, test } from 'vitest';
import type { RealAgent } from '../agent.ts';
import { ERROR_WORDS, HELD_REPLY_END, QUOTED_ERROR, SURVIVED } from '../model.ts';
import type { Borrow, Session } from '../session.ts';
import { SELDOM, until } from '../wait.ts';

/** A session, with the means to start a turn and to learn how it ended. */
export function withTurns(session: Session) {
  const { fleet, agent } = session;
  return {
    ...session,
    peek: async () => (await fleet.readback(['peek', agent.kind, '--reply', '--json'])).json[0].reply?.trim(),
    reply: async (id: string) => (await fleet.readback(['reply', id])).stdout.trim(),
    outcomeOf: (id: string) => expect.poll(() => session.receipt(id), SELDOM),
    async deliver(text: string): Promise<string> {
      await session.emptyBox();
      const { id, status } = await session.send(text);
      expect(status).toBe('delivered');
      return id;
    },
  };
}

export function outcomes(agent: RealAgent, borrow: Borrow) {
  /** The first message that each launch answered here. */
  const firstAnswered = new WeakMap<Session, string>();

  test.each([
    ['a plain reply', 'CASEPLAIN', 'Understood.'],
    ['a reply that quotes an error', 'CASEQUOTE', QUOTED_ERROR],
    ['a 429 that is survived', 'CASE429', SURVIVED],
  ])('is answered after %s', async (_, word, answer) => {
    const session = await borrow();
    const { deliver, outcomeOf, reply } = withTurns(session);
    const id = await deliver(`${word} please`);
    if (word === 'CASEPLAIN') firstAnswered.set(session, id);
    await outcomeOf(id).toMatchObject({ outcome: 'answered' });
    expect(await reply(id)).toBe(answer);
  });

  test.each([400, 401])('has failed after HTTP %i, and leaves no reply to peek at', async (status) => {
    const { deliver, outcomeOf, peek } = withTurns(await borrow());
    await outcomeOf(await deliver(`CASE${status} please`)).toMatchObject({
      outcome: 'failed',
      outcomeDetail: expect.stringMatching(`${ERROR_WORDS}|${status}`),
    });
    expect(await peek()).toBeUndefined();
  });

  test.runIf(agent.signs.dialog)('is blocked at a dialog, and ends once that is refused', async () => {
    const { deliver, outcomeOf, refuse } = withTurns(await borrow());
    const id = await deliver('CASEASK please');
    await outcomeOf(id).toMatchObject({ outcome: 'blocked', outcomeDetail: expect.any(String) });
    await refuse();
    await outcomeOf(id).toMatchObject({ outcome: agent.answersRefusal ? 'answered' : 'interrupted' });
  });

  test('is working, and interrupted once a person cuts it', async () => {
    const { deliver, outcomeOf, peek, pane, model, becomes, receipt } = withTurns(await borrow());
    const id = await deliver('CASEHOLD please');
    await until('the reply to be held', model.isHolding);
    await becomes('busy');
    expect(await receipt(id)).toMatchObject({ outcome: 'working' });
    for (const [index, key] of (agent.interruptKeys ?? ['Escape']).entries()) {
      if (index > 0 && agent.interruptSign) await pane.shows(agent.interruptSign);
      await pane.press(key);
    }
    await outcomeOf(id).toMatchObject({ outcome: 'interrupted' });
    expect(await peek()).toBeUndefined();
    model.release();
  });

  test('ends as it truly did when the agent exits in it, and earlier answers can still be read', async () => {
    const session = await borrow({ spoils: true });
    const { deliver, outcomeOf, reply, model, fleet } = withTurns(session);
    const first = firstAnswered.get(session) ?? (await deliver('CASEPLAIN please'));
    await outcomeOf(first).toMatchObject({ outcome: 'answered' });
    const id = await deliver('CASEHOLD to the end');
    await until('the reply to be held', model.isHolding);
    await fleet.tmux('respawn-pane', '-k', '-t', agent.kind, 'cat');
    if (agent.outlivesPane) {
      model.release();
      await outcomeOf(id).toMatchObject({ outcome: 'answered' });
      expect(await reply(id)).toContain(HELD_REPLY_END);
    } else
      await outcomeOf(id).toMatchObject({
        outcome: 'failed',
        outcomeDetail: expect.stringContaining('exited'),
      });
    expect(await reply(first)).toBe('Understood.');
  });
}
