import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { profileOf } from '../../rig/profiles.ts';
import type { RealAgent } from '../agent.ts';
import { expectDelivery, expectInbox } from '../expect.ts';
import { HELD_REPLY_END, MARKER_FILE } from '../model.ts';
import { fillScreen } from '../scroll.ts';
import type { Borrow, Session } from '../session.ts';
import { SELDOM, until } from '../wait.ts';

async function holdTurn({ prompt, model, reading }: Session, topic: string) {
  await prompt(`HOLDOPEN ${topic}`);
  await expect.poll(model.isHolding).toBe(true);
  // The title can say so while the box still shows the prompt.
  await expect.poll(reading).toMatchObject({ state: 'busy', draft: '' });
}

async function pageUp({ agent, pane, becomes }: Session) {
  const { scrolled } = agent.signs;
  await pane.press('PageUp');
  await becomes('scrolled');
  if (scrolled instanceof RegExp) await pane.shows(scrolled);
  else await expect.poll(pane.screen).not.toContain('Line 80 of the reply');
}

/** The lines of the long reply that are in view, once two looks agree: one can fall within a redraw. */
function placeOf({ pane }: Session) {
  let earlier: string | undefined;
  return until('the view to rest', async () => {
    const [before, lines] = [earlier, (await pane.screen()).match(/Line \d+ of the reply/g)?.join()];
    earlier = lines;
    return lines === before && lines;
  });
}

const RICH_BRIEF = [
  '# Release plan 发布计划',
  '',
  'Ask **both** teams 🚀, then sign off 👍🏽 for 🇯🇵 (日本語, 한국어).',
  '',
  '- read [the guide](https://example.com/guide)',
  '- fill in:\towner\tdate',
  '',
  '```sh',
  '\tmake release',
  '```',
].join('\n');

export function delivery(agent: RealAgent, borrow: Borrow) {
  const { signs, search } = agent;
  const { maxPaste, commands } = profileOf(agent.kind).input;
  const { bytes: maxBytes, lines: maxLines } = maxPaste;

  test('a line arrives once', async () => {
    const session = await borrow();
    await expect.poll(session.listing, SELDOM).toMatchObject({ kind: agent.kind, draft: '' });
    const writes = await session.fleet.countWrites();
    await expectDelivery(session, 'Update the changelog for the parser');
    expect(await writes()).toBeGreaterThanOrEqual(2);
  });

  test('a brief of 40 lines arrives once, and whole', async () => {
    const steps = Array.from(
      { length: 40 },
      (_, n) => `Step ${n + 1}: check module ${n + 101} and report back`,
    );
    await expectDelivery(await borrow(), steps.join('\n'));
  });

  test('CJK, emoji, tabs, markdown and blank lines arrive once', async () => {
    await expectDelivery(await borrow(), RICH_BRIEF, ...(agent.freezesAtCode ? ['--wait', '60s'] : []));
  });

  test.skipIf(agent.garblesJoinedEmoji)('a joined emoji arrives once', async () => {
    await expectDelivery(await borrow(), 'Thank the whole family 👨‍👩‍👧‍👦, then sign off');
  });

  test('one line of 1,200 characters arrives once, and whole', async () => {
    const words = Array.from({ length: 120 }, (_, n) => `item-${1000 + n}`);
    await expectDelivery(await borrow(), `${words.join(' ')}.`);
  });

  test.runIf(maxBytes ?? maxLines)(
    'text over its limit waits in the inbox, and a pointer is typed',
    async () => {
      const { fleet, send, model, finishesTurn } = await borrow();
      const line = 'One more line of a very long log';
      const text = Array(maxLines ? maxLines + 1 : Math.ceil(maxBytes / line.length))
        .fill(line)
        .join('\n');
      const receipt = await send(text);
      expect(receipt, JSON.stringify(receipt)).toMatchObject({
        status: 'inbox',
        reason: 'too-long',
        exitCode: 4,
      });
      await expect.poll(() => model.copiesOf(receipt.readCommand)).toBeGreaterThan(0);
      await finishesTurn();
      expect([model.copiesOf(receipt.readCommand), model.copiesOf(line)]).toEqual([1, 0]);
      expect((await fleet.readback(['read', receipt.id])).stdout).toContain(text);
    },
  );

  test('a send while it streams cuts nothing, and is green only once taken', async () => {
    const session = await borrow();
    const { model } = session;
    const text = 'File your report by six';
    await holdTurn(session, 'while a message waits');

    const sent = await session.send(text, '--if-busy', 'queue');
    expect(sent, JSON.stringify(sent)).toMatchObject({ status: 'pending', exitCode: 3 });
    expect(await session.receipt(sent.id, '--wait', '1s')).toMatchObject({ status: 'pending', exitCode: 3 });
    expect([model.isHolding(), model.cuts(), model.copiesOf(text)]).toEqual([true, 0, 0]);

    const watching = session.receipt(sent.id, '--wait', '2m');
    const releasedAt = Date.now();
    model.release();
    const settled = await watching;
    expect(settled, JSON.stringify(settled)).toMatchObject({ status: 'delivered', exitCode: 0 });
    expect(settled.evidence.at).toBeGreaterThanOrEqual(releasedAt);
    await expect.poll(() => model.copiesOf(text)).toBeGreaterThan(0);
    await session.finishesTurn();
    expect([model.cuts(), model.copiesOf(text)]).toEqual([0, 1]);
    expect(model.said(HELD_REPLY_END)).toBe(true);
  });

  test('a long brief that is sent while it streams arrives whole, from its queue or from the inbox', async () => {
    const session = await borrow();
    const text = Array.from({ length: 14 }, (_, n) => `Item ${n + 1} of the list for the night`).join('\n');
    await holdTurn(session, 'while a long brief waits');
    const sent = await session.send(text, '--if-busy', 'queue');
    const settled = session.receipt(sent.id, '--wait', '2m');
    session.model.release();
    expect(await settled, JSON.stringify(sent)).toMatchObject({ status: 'delivered' });
    await expect.poll(() => session.model.copiesOf(text)).toBeGreaterThan(0);
    await session.finishesTurn();
    expect([session.model.cuts(), session.model.copiesOf(text)]).toEqual([0, 1]);
  });

  test('two messages queued behind one turn both turn green, and arrive once', async () => {
    const session = await borrow();
    const { model } = session;
    const texts = ['First, rebase the parser branch', 'Second, tag the release candidate'];
    await holdTurn(session, 'while two messages wait');

    const ids: string[] = [];
    for (const text of texts) {
      const sent = await session.send(text, '--if-busy', 'queue');
      expect(sent, JSON.stringify(sent)).toMatchObject({ status: 'pending' });
      ids.push(sent.id);
    }
    expect([model.cuts(), ...texts.map(model.copiesOf)]).toEqual([0, 0, 0]);

    const watching = Promise.all(ids.map((id) => session.receipt(id, '--wait', '2m')));
    model.release();
    const settled = await watching;
    expect(settled, JSON.stringify(settled)).toMatchObject([
      { status: 'delivered' },
      { status: 'delivered' },
    ]);
    await expect.poll(() => texts.map(model.copiesOf)).not.toContain(0);
    await session.finishesTurn();
    expect(texts.map(model.copiesOf)).toEqual([1, 1]);
  });

  test('a leading ! arrives as text, and runs nothing', async () => {
    const session = await borrow();
    await expectDelivery(session, '!touch x');
    expect(existsSync(join(session.pane.cwd, 'x'))).toBe(false);
  });

  test.runIf(commands?.test('$ x'))('a leading $ arrives as text, and runs nothing', async () => {
    const session = await borrow();
    await expectDelivery(session, '$ open("y", "w")');
    expect(existsSync(join(session.pane.cwd, 'y'))).toBe(false);
  });

  test('a trailing backslash arrives as text', async () => {
    await expectDelivery(await borrow(), 'The logs are under C:\\logs\\');
  });

  test('a trailing @name arrives as text', async () => {
    const session = await borrow();
    const text = 'Hand the rest to @note';
    // Gemini CLI would swap it for notes.txt, so there it gets a backslash.
    const heard = agent.kind === 'gemini' ? text.replace('@', '\\@') : text;
    expect(await session.send(text)).toMatchObject({ status: 'delivered', exitCode: 0 });
    await expect.poll(() => session.model.copiesOf(heard)).toBeGreaterThan(0);
    await session.finishesTurn();
    expect(session.model.copiesOf(heard)).toBe(1);
    expect(session.model.copiesOf('to @notes.txt')).toBe(0);
  });

  test('a pane in copy mode gets no byte, and stays in it', async () => {
    const session = await borrow();
    await session.pane.copyMode();
    await expectInbox(session, 'Sent to a reader in copy mode');
    expect(await session.pane.fact('pane_in_mode')).toBe('1');
    await session.pane.press('-X', 'cancel');
  });

  test('a half-written line is left alone while it is idle', async () => {
    const session = await borrow();
    await session.pane.type('wait, first let me');
    await session.pane.shows('wait, first let me');
    await expectInbox(session, 'Sent over an idle draft');
    await expect.poll(session.listing, SELDOM).toMatchObject({ state: 'draft', draft: 'wait, first let me' });
    await session.pane.press('C-u');
  });

  test('a half-written line is left alone while it is busy', async () => {
    const session = await borrow();
    await holdTurn(session, 'while a person types');
    await session.pane.type('and one more');
    await session.pane.shows('and one more');
    await expectInbox(session, 'Sent over a busy draft');
    expect([session.model.isHolding(), session.model.cuts()]).toEqual([true, 0]);
    session.model.release();
    await expect.poll(session.listing, SELDOM).toMatchObject({ state: 'draft', draft: 'and one more' });
    expect(session.model.copiesOf('and one more')).toBe(0);
    await session.pane.press('C-u');
  });

  test.runIf(signs.scrolled)(
    'its own scrolled view gets no byte, and the reader keeps their place',
    async () => {
      const session = await borrow({ disturbs: true });
      await fillScreen(session);
      await pageUp(session);
      const place = await placeOf(session);
      await expectInbox(session, 'Sent to a reader who scrolled up');
      expect(await placeOf(session)).toBe(place);
    },
  );

  test.runIf(agent.hidesScrollbar)(
    'a view that hides its scroll takes a message, and stays put',
    async () => {
      const session = await borrow({ disturbs: true });
      await fillScreen(session);
      await pageUp(session);
      await session.becomes('idle');
      const place = await placeOf(session);
      await expectDelivery(session, 'Sent to a reader who scrolled up');
      // For a second after the turn, the view is a row shorter.
      await expect.poll(() => placeOf(session)).toBe(place);
    },
  );

  test.runIf(search)('an open search box gets no byte', async () => {
    const session = await borrow({ disturbs: true, spoils: search.keepsKeyboard });
    await fillScreen(session);
    await session.pane.type(search.typed);
    await session.pane.shows(search.sign);
    await expectInbox(session, 'Sent to a reader who searches');
    await expect.poll(session.pane.screen).toMatch(search.sign);
  });

  test.runIf(signs.dialog)('a permission dialog is never answered', async () => {
    const session = await borrow({ disturbs: true });
    await session.prompt('ASKFIRST please');
    await session.pane.shows(signs.dialog);
    await expectInbox(session, '1 yes, go ahead');
    await expect.poll(session.listing, SELDOM).toMatchObject({ state: 'blocked' });
    await expect.poll(session.pane.screen).toMatch(signs.dialog);
    expect(existsSync(join(session.pane.cwd, MARKER_FILE))).toBe(false);
  });
}
