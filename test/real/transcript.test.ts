import { describe, expect, test } from 'vitest';
import { Transcripts } from '../../src/fleet/transcripts/transcripts.ts';
import { brief } from '../rig/mail.ts';
import { builtIn, profileOf } from '../rig/profiles.ts';
import { nameOf } from './agent.ts';
import { REAL_AGENTS } from './agents.ts';
import { type Session, shareSession } from './session.ts';
import { submit } from './submit.ts';
import { HOOK_WORDS, lookAt, PROMPT_HOOKS, REFUSED_WORD, watchTranscripts } from './transcript-rig.ts';
import { SELDOM } from './wait.ts';

async function expectRecorded({ fleet, pane, model }: Session, text: string) {
  const view = await watchTranscripts(fleet, pane, text);
  await submit(pane, text);
  await expect.poll(() => model.copiesOf(text)).toBe(1);
  await expect
    .poll(view, SELDOM)
    .toMatchObject({ state: 'readable', records: [{ kind: 'prompt', text, isOwn: true }] });
  return (await view()).records[0];
}

const RECORD_IN_TIME = REAL_AGENTS.filter(({ kind }) => !profileOf(kind).transcript.isLate);

describe.each(RECORD_IN_TIME.map((agent) => [nameOf(agent), agent] as const))(
  'the transcript of %s',
  (_, agent) => {
    const { kind } = agent;
    const borrow = shareSession(agent, {
      files: PROMPT_HOOKS[kind],
      env: { REFUSES: '1' },
      // Claude ignores an Enter in a dialog's first moments.
      ...(kind === 'claude' && { args: ['--allowedTools', 'Bash(python3:*)'] }),
      ...(kind === 'codex' && { command: ['codex'] }),
    });

    test('has a first prompt as it was typed, without the file that it attaches', async () => {
      const session = await borrow();
      const { path } = await expectRecorded(session, 'See @notes.txt for the first task');
      await session.pane.shows('Understood.');
      await session.becomes('idle');
      const { json } = await session.fleet.readback(['doctor', '--json']);
      expect(json.at(-1).agent).toMatchObject({ witness: 'transcript', transcript: path });
    });

    test('settles two briefs from one template, whose echoes scrolled away unwatched', async () => {
      const session = await borrow();
      const { model, fleet, pane } = session;
      await session.prompt('HOLDOPEN while briefs wait');
      await expect.poll(model.isHolding).toBe(true);
      await session.becomes('busy');
      // Gemini's queue key would queue only the marker of a folded paste.
      const steps = brief(kind === 'gemini' ? 1 : 5);
      const texts = ['parser', 'lexer'].map((part) => `${steps}\nYours is the ${part}.\n${steps}\nLONGREPLY`);
      const view = await watchTranscripts(fleet, pane, ...texts);
      const sent = [];
      for (const text of texts) sent.push(await session.send(text, '--if-busy', 'queue'));
      expect(sent).toMatchObject([{ status: 'pending' }, { status: 'pending' }]);
      expect((await view()).records).toEqual([]);

      model.release();
      await expect.poll(() => texts.map(model.copiesOf)).toEqual([1, 1]);
      for (const { id } of sent) {
        expect(await session.receipt(id, '--wait', '2m')).toMatchObject({
          exitCode: 0,
          evidence: { kind: 'transcript' },
        });
      }
    });

    test('holds the text and code of a read that a tool printed', async () => {
      const session = await borrow();
      const { model, fleet, pane } = session;
      const finds = async () =>
        new Transcripts(builtIn).reads(await lookAt(fleet, pane))?.({
          id: 'k3f9x2',
          code: 'rb-abcdef123456',
          text: () => 'Ship "it"\nnöw',
        });
      expect(await finds()).toBeUndefined();
      model.plan(
        `python3 -c "print('Sh' + 'ip', chr(34) + 'it' + chr(34) + chr(10) + 'n' + chr(246) + 'w', 'rb-' + 'abcdef123456')"`,
      );
      await session.prompt('RUNTHIS now');
      if (agent.signs.dialog && kind !== 'claude') {
        await pane.shows(agent.signs.dialog);
        await session.becomes('blocked');
        await pane.press('Enter');
      }
      await expect.poll(finds, SELDOM).toBeDefined();
      await expect.poll(model.toolResults).toBe(1);
    });

    test('is followed into a new conversation', async () => {
      const session = await borrow();
      const { fleet, pane } = session;
      const before = await expectRecorded(session, 'The last of the old conversation');
      await pane.shows(/old conversation.*Understood\./s);
      await session.becomes('idle');
      const command = agent.newConversation ?? '/new';
      const view = await watchTranscripts(fleet, pane, command);
      await submit(pane, command);
      await expect.poll(pane.screen).not.toContain('the old conversation');
      if (kind === 'claude')
        await expect.poll(view, SELDOM).toMatchObject({ records: [{ kind: 'prompt', text: command }] });
      await session.becomes('idle');
      const after = await expectRecorded(session, 'The first of a fresh one');
      expect(after.path).not.toBe(before.path);
    });

    test.runIf(PROMPT_HOOKS[kind])('has no prompt for a text that a hook refused', async () => {
      const { fleet, pane, model } = await borrow({ spoils: true });
      const text = `${REFUSED_WORD} with a key`;
      const view = await watchTranscripts(fleet, pane, text);
      await submit(pane, text);
      await pane.shows(HOOK_WORDS);
      // Qwen records nothing.
      const refusal = {
        kind: 'refusal',
        words: HOOK_WORDS,
        text: kind === 'claude' ? text : '',
        isOwn: true,
      };
      await expect
        .poll(view, SELDOM)
        .toMatchObject({ state: 'readable', records: kind === 'qwen' ? [] : [refusal] });
      expect(model.copiesOf(text)).toBe(0);
    });
  },
);
