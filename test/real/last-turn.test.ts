// What `ls` and `peek --reply` say of the last turn, in the agents whose transcripts mark the least.
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { MailLedger } from '../../src/delivery/store.ts';
import { noteTurn } from '../../src/fleet/turn-notes.ts';
import { recordedOf } from '../../src/fleet/turns/last-turn.ts';
import type { KnownAgent } from '../../src/ledger/known-agents.ts';
import { realAgent } from './agents.ts';
import { ERROR_WORDS, HELD_REPLY_END, QUOTED_ERROR } from './model.ts';
import { type Session, shareSession } from './session.ts';
import { lookAt } from './transcript-rig.ts';
import { SELDOM, until } from './wait.ts';

/** A command, then each sign to wait for, with the key to press at it. */
type Command = [text: string, ...steps: [sign: RegExp, key: string][]];

const CASES: { kind: string; undo?: Command; restart: Command }[] = [
  {
    kind: 'gemini',
    undo: [
      '/rewind',
      [/Jump back to/, 'Enter'],
      [/● Stay at/, 'Up'],
      [/● CASEQUOTE/, 'Enter'],
      [/Confirm Rewind/, 'Enter'],
    ],
    restart: ['/clear', [/Clear the screen/, 'Enter']],
  },
  { kind: 'qwen', restart: ['/clear', [/Clear conversation/, 'Enter']] },
  {
    kind: 'opencode',
    undo: ['/undo', [/Undo previous/, 'Enter']],
    restart: ['/new', [/New session/, 'Enter']],
  },
  {
    kind: 'pi',
    undo: [
      '/tree',
      [/\/tree/, 'Enter'],
      [/› .*assistant/, 'Up'],
      [/› .*user/, 'Enter'],
      [/Summarize branch/, 'Enter'],
    ],
    restart: ['/new', [/\/new/, 'Enter']],
  },
];

const listed = ({ listing }: Session) => expect.poll(listing, SELDOM);
const peek = async ({ fleet, pane }: Session) =>
  (await fleet.readback(['peek', pane.name, '--reply', '--json'])).json[0].reply;

async function takeBackAnswer(session: Session, [text, ...steps]: Command) {
  const { pane, reading, input, emptyBox } = session;
  await expect.poll(() => peek(session), SELDOM).toBe(QUOTED_ERROR);
  await emptyBox();
  await pane.paste(text);
  for (const [sign, key] of steps) {
    await pane.shows(sign);
    await sleep(input.pauseMs);
    await pane.press(key);
  }
  await until('the answer to go', async () => {
    const { state, history } = await reading();
    return /idle|draft/.test(state) && !history.some((row) => row.text.includes('what the log says'));
  });
  await emptyBox();
}

describe.each(CASES)('the last turn of $kind', ({ kind, undo, restart }) => {
  const borrow = shareSession(realAgent(kind));

  test('is listed as failed, with its cause', async () => {
    const session = await borrow();
    await session.send('CASE400 please');
    const lastTurnDetail = `400 ${ERROR_WORDS} 400`;
    await listed(session).toMatchObject({ state: 'idle', lastTurn: 'failed', lastTurnDetail, unread: true });
  });

  test('gives the age of an agent that worked while nobody watched', async () => {
    const session = await borrow();
    await session.listing();
    const ledger = new MailLedger(session.fleet.env.READBACK_HOME);
    const askedAt = Date.now();
    await session.send('CASEPLAIN please');
    await session.finishesTurn();
    const evening = askedAt - 8 * 3_600_000;
    ledger.db.run('UPDATE agents SET since = ?', evening);
    ledger.db.run('UPDATE surveys SET at = ?', evening);
    ledger.db.close();
    await listed(session).toMatchObject({ state: 'idle', lastTurn: 'answered', sinceKnown: true });
    expect((await session.listing()).since).toBeGreaterThan(askedAt);
  });

  test('leaves each of two messages its own answer, where one was queued', async () => {
    const session = await borrow();
    const { model, send, fleet } = session;
    const first = await send('CASEHOLD please');
    await until('the reply to be held', model.isHolding);
    await session.becomes('busy');
    const second = await send('CASEQUOTE next', '--if-busy', 'queue');
    model.release();
    const reply = async (id: string) => (await fleet.readback(['reply', id, '--wait', '2m'])).stdout.trim();
    expect(await reply(second.id)).toBe(QUOTED_ERROR);
    expect((await reply(first.id)).endsWith(HELD_REPLY_END)).toBe(true);
  });

  test.runIf(undo)('has no answer once it is undone', async () => {
    const session = await borrow();
    if ((await peek(session)) !== QUOTED_ERROR) await session.send('CASEQUOTE first');
    await takeBackAnswer(session, undo);
    expect(await peek(session)).toBeUndefined();
  });

  test('has no answer in a new conversation', async () => {
    const session = await borrow();
    await session.send('CASEQUOTE again');
    await session.pane.shows(/CASEQUOTE again[\s\S]*what the log says/);
    await takeBackAnswer(session, restart);
    expect(await peek(session)).toBeUndefined();
  });
});

describe('a late record in Qwen Code', () => {
  const borrow = shareSession(realAgent('qwen'));

  test('still turns the last turn to answered, though the screen has long been still', async () => {
    const session = await borrow();
    await session.send('CASEPLAIN please');
    await listed(session).toMatchObject({ state: 'idle', lastTurn: 'answered' });
    const agent = await until('a whole frame', async () => {
      const seen = await lookAt(session.fleet, session.pane);
      return seen.reading.state === 'idle' && seen;
    });
    const { path } = recordedOf(agent).transcript;
    const whole = readFileSync(path, 'utf8');
    let known: KnownAgent | undefined;
    function outcomeAfter(ms: number) {
      const now = agent.at + ms;
      const { notes } = noteTurn(agent, known, { now, surveyedAt: now }, () => undefined);
      known = { ...known, ...notes, state: 'idle' };
      return notes.lastTurn;
    }

    writeFileSync(path, whole.replace(/^.*"type":"assistant"[\s\S]*/m, ''));
    expect([0, 2000, 4000].map(outcomeAfter)).toEqual(['unknown', 'unknown', 'unknown']);
    writeFileSync(path, whole);
    expect(outcomeAfter(6000)).toBe('answered');
  });
});
