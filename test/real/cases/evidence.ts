import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { profileOf } from '../../rig/profiles.ts';
import type { RealAgent } from '../agent.ts';
import type { Borrow, Session } from '../session.ts';
import { SELDOM } from '../wait.ts';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';

/** Green by the agent's own record if that comes in time, and the model has `words` once. */
async function expectRecorded(
  { agent, send, model, finishesTurn }: Session,
  text: string,
  words = text.trim(),
) {
  const kind = profileOf(agent.kind).transcript.isLate ? 'echo' : 'transcript';
  // After /clear, Copilot is idle for a moment and then loads again.
  const receipt = await send(text, '--wait', '2m');
  expect(receipt, JSON.stringify(receipt)).toMatchObject({ exitCode: 0, evidence: { kind } });
  await expect.poll(() => model.copiesOf(words)).toBeGreaterThan(0);
  await finishesTurn();
  expect(model.copiesOf(words)).toBe(1);
}

export function evidence(agent: RealAgent, borrow: Borrow) {
  test('a text that starts with a blank line arrives once', async () => {
    await expectRecorded(await borrow(), '\nAfter a blank line, check the build');
  });

  test("a line that is an image's path is delivered, chip or not", async () => {
    const session = await borrow();
    const image = join(session.pane.cwd, 'shot.png');
    writeFileSync(image, Buffer.from(PIXEL, 'base64'));
    await expectRecorded(session, `Look at this failure\n${image}\nand say what broke`, 'and say what broke');
    expect(await session.send(image)).toMatchObject({ exitCode: 0 });
    await session.finishesTurn();
  });

  test('a command that starts a new conversation is green, and so is the next message', async () => {
    const session = await borrow();
    await expectRecorded(session, 'Remember the word tangerine');
    const sent = await session.send(agent.newConversation ?? '/new', '--slash');
    expect(sent, JSON.stringify(sent)).toMatchObject({ exitCode: 0 });
    await session.becomes('idle');
    await expectRecorded(session, 'Begin again with the lexer');
  });

  test('Hindi, whose vowel signs a screen may drop, arrives once', async () => {
    await expectRecorded(await borrow(), 'कृपया रिलीज़ की सूची देखिए और जवाब दीजिए');
  });

  test('a text is delivered in a pane of 60×12', async () => {
    const session = await borrow();
    await session.pane.resize(60, 12);
    await session.becomes('idle');
    await expectRecorded(
      session,
      'First check the parser,\nthen the lexer, and report which of the two is slower on the large input',
    );
  });

  test('in a pane of 30×8 it is delivered, left untyped, or a leftover of ours with an alarm', async () => {
    const { pane, send, model, listing, fleet } = await borrow({ disturbs: true });
    const text =
      'Please go through every module of the parser, list what is slow, and then report back before six';
    await pane.resize(30, 8);
    const sent = await send(text);
    const isTaken = sent.status === 'delivered' || (agent.hidesEchoWhenTiny && sent.status === 'unconfirmed');
    if (isTaken) return expect.poll(() => model.copiesOf(text)).toBe(1);
    expect([sent.status, model.copiesOf(text)], JSON.stringify(sent)).toEqual(['inbox', 0]);
    if (!sent.typed) return;
    await pane.resize(120, 36);
    await expect.poll(listing, SELDOM).toMatchObject({ draftId: sent.id });
    expect((await fleet.readback(['alarms', '--json'])).json).toMatchObject([
      { id: sent.id, cause: 'leftover' },
    ]);
  });
}
