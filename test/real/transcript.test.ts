import { describe, expect, test } from 'vitest';
import { profileOf } from '../../src/agents/profiles.ts';
import { brief } from '../rig/mail.ts';
import { REAL_AGENTS } from './agents.ts';
import { shareSession } from './session.ts';

describe.each(REAL_AGENTS.filter(({ kind }) => profileOf(kind)?.transcript))(
  'the transcript of $kind',
  (agent) => {
    const borrow = shareSession(agent);

    test('settles two briefs from one template, whose echoes scrolled away unwatched', async () => {
      const session = await borrow();
      const { model } = session;
      await session.prompt('HOLDOPEN while briefs wait');
      await expect.poll(model.isHolding).toBe(true);
      await session.becomes('busy');
      const texts = ['parser', 'lexer'].map(
        (part) => `${brief(5)}\nYours is the ${part}.\n${brief(5)}\nLONGREPLY`,
      );
      const sent = [];
      for (const text of texts) sent.push(await session.send(text, '--if-busy', 'queue'));
      expect(sent).toMatchObject([{ status: 'pending' }, { status: 'pending' }]);

      model.release();
      await expect.poll(() => texts.map(model.copiesOf)).toEqual([1, 1]);
      for (const { id } of sent) {
        expect(await session.receipt(id, '--wait', '20s')).toMatchObject({
          exitCode: 0,
          evidence: { kind: 'transcript' },
        });
      }
    });
  },
);
