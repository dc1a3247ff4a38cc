// Each real agent's questions and plans, answered with `choose` and judged by what its model is then told.
import { describe, expect, test } from 'vitest';
import { agentsNamed } from '../agents.ts';
import { ASKS, ASKS_FOR_TEXT, CHECKS, PLAN_MODES, REGION, STORE } from '../questions.ts';
import { type Reply, say } from '../script.ts';
import { shareSession } from '../session.ts';
import { submit } from '../submit.ts';
import { until } from '../wait.ts';

/** It starts with a digit and has a lone `y`, which would answer a list, and it wraps. */
const REPLY = `2 files, y not: keep the "old" orders in a café's ledger, $HOME or not, ${'and so on, '.repeat(8)}to the end`;
const TAIL =
  /2 files, y not: keep the \\?"old\\?" orders in a café's ledger, \$HOME or not, (and so on, ){8}to the end/;
const WITHOUT_CHECKBOXES = ['codex', 'cline'];
const planOf = (name: string) =>
  `# Mend the ${name}\n\n${Array.from({ length: 60 }, (_, at) => `${at + 1}. Test the ${name}, part ${at + 1}`).join('\n')}`;

let turns = 0;

describe.for(agentsNamed([]).filter(({ kind }) => kind in ASKS))('$kind', (agent) => {
  const { kind } = agent;
  const mode = PLAN_MODES[kind];
  const borrow = shareSession(agent, { ...mode?.launch, width: Number(process.env.COLUMNS ?? 100) });

  async function asked(...replies: Reply[]) {
    const { fleet, pane, model, reading, becomes } = await borrow();
    // Codex asks only in plan mode.
    if (kind === 'codex' && !(await pane.screen()).includes('Plan mode (')) {
      await pane.press('BTab');
      await pane.shows('Plan mode (');
    }
    const word = `ASKNO${++turns}`;
    const log = model.play({ replies: [...replies, say('Thank you.')] }, word);
    await submit(pane, `${word} please`);
    const choose = (...args) => fleet.readback(['choose', pane.name, ...args.map(String), '--json']);
    return {
      choose,
      /** Two looks must agree: a dialog that is half drawn has an id of its own. */
      async dialogWith(words: RegExp) {
        let earlier: string;
        await until(
          async () => `a dialog with ${words}. It shows:\n${await pane.screen()}`,
          async () => {
            const [before, now] = [earlier, JSON.stringify((await reading()).dialog ?? null)];
            earlier = now;
            return now === before && words.test(now);
          },
          30_000,
        );
        return (await choose()).json[0];
      },
      async answer({ id }, ...args) {
        const { exitCode, json } = await choose(...args, '--dialog', id);
        expect({ exitCode, ...json[0] }, `${json[0].detail}\n${await pane.screen()}`).toMatchObject({
          exitCode: 0,
          closed: true,
        });
        return json[0];
      },
      /** Submits the review of a form, where the agent shows one. */
      async told() {
        const got = () => log.filter(({ from }) => from === 'agent')[replies.length]?.got;
        const isReview = async () => (await reading()).dialog?.control.form === 'review';
        await until('the answer, or a review', async () => got() || (await isReview()), 30_000);
        if (!got()) expect(await choose(1)).toMatchObject({ exitCode: 0 });
        const told = await until('the model to be told', got, 30_000);
        await until('its last reply', () => log.every(({ endedAt }) => endedAt));
        await becomes('idle');
        return told;
      },
    };
  }

  test('one of several options', async () => {
    const { dialogWith, choose, answer, told } = await asked(ASKS[kind]([STORE]));
    const dialog = await dialogWith(/Which database/);
    expect(dialog).toMatchObject({ question: STORE.question, subjectCut: false, plan: null });
    expect((await choose(3)).json).toMatchObject([{ error: 'needs-text' }]);
    await answer(dialog, 2);
    const got = await told();
    expect([got.includes('SQLite'), got.includes('Postgres')]).toEqual([true, false]);
  });

  test('a typed reply', async () => {
    const { dialogWith, answer, told } = await asked(ASKS[kind]([STORE]));
    expect(await answer(await dialogWith(/Which database/), '--text', REPLY)).toMatchObject({ text: REPLY });
    const got = await told();
    expect(got).toMatch(TAIL);
    expect(got).not.toMatch(/SQLite|Postgres/);
  });

  test.runIf(kind in ASKS_FOR_TEXT)('a question with no options', async () => {
    const { dialogWith, answer, told } = await asked(ASKS_FOR_TEXT[kind]('What is its name?'));
    await answer(await dialogWith(/its name/), '--text', REPLY);
    expect(await told()).toMatch(TAIL);
  });

  test.runIf(kind !== 'cline')('a form of several questions', async () => {
    const checks = { ...CHECKS, several: !WITHOUT_CHECKBOXES.includes(kind) };
    const { dialogWith, choose, answer, told } = await asked(ASKS[kind]([STORE, checks, REGION]));
    const first = await dialogWith(/"question":"Which database/);
    await answer(first, '--text', 'flat files');
    expect((await choose(1, '--dialog', first.id)).json).toMatchObject([{ error: 'dialog-changed' }]);
    const second = await dialogWith(/"question":"Which checks/);
    await answer(second, ...(checks.several ? [3, 2] : [3]));
    const third = await dialogWith(/"question":"Where shall/);
    await answer(third, 2);
    expect([first, second, third].map(({ step }) => step)).toEqual(
      [1, 2, 3].map((number) => ({ number, of: 3 })),
    );
    const got = await told();
    for (const word of ['flat files', 'Fuzz', 'Lima']) expect(got).toContain(word);
    expect(got.includes('Types')).toBe(checks.several);
    expect(got).not.toMatch(/Postgres|SQLite|Lint|Oslo/);
  });

  test.runIf(!WITHOUT_CHECKBOXES.includes(kind))('checkboxes with a typed reply', async () => {
    const { dialogWith, answer, told } = await asked(ASKS[kind]([CHECKS]));
    await answer(await dialogWith(/Which checks/), 1, 3, '--text', 'a soak');
    const got = await told();
    expect(got).toMatch(/Lint.*Fuzz.*a soak/s);
    expect(got).not.toContain('Types');
  });

  // Codex and Qwen have no field there.
  test.runIf(mode && !['codex', 'qwen'].includes(kind))('a plan is sent back with a reply', async () => {
    const { dialogWith, answer, told } = await asked(...mode.offers(planOf('parser')));
    const dialog = await dialogWith(/"offersPlan":true/);
    expect(dialog).toMatchObject({ subjectCut: true, plan: planOf('parser') });
    await answer(dialog, '--text', REPLY);
    const got = await told();
    expect(got).toMatch(TAIL);
    expect(got).not.toMatch(/(?<!not )approved[.!]|has been approved/i);
  });

  test.runIf(mode)('a long plan is read whole, and approved', async () => {
    const { dialogWith, answer, told } = await asked(...mode.offers(planOf('lexer')));
    const dialog = await dialogWith(/"offersPlan":true/);
    expect(dialog).toMatchObject({ subjectCut: true, plan: planOf('lexer') });
    const [label, approved] = mode.approve;
    await answer(dialog, dialog.options.find((option) => option.label.startsWith(label)).number);
    expect(await told()).toMatch(approved);
  });
});
