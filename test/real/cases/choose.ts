import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { RealAgent } from '../agent.ts';
import type { Borrow } from '../session.ts';
import { writeFiles } from '../settings.ts';
import { until } from '../wait.ts';

/** Each tool's name, and its arguments for the path and the text. */
const WRITE_TOOLS = {
  claude: ['Write', 'file_path', 'content'],
  grok: ['write', 'file_path', 'content'],
  gemini: ['write_file', 'file_path', 'content'],
  copilot: ['create', 'path', 'file_text'],
  qwen: ['write_file', 'file_path', 'content'],
};

export function choose(agent: RealAgent, borrow: Borrow) {
  async function atDesk({ denies = false } = {}) {
    // Gemini sends a prompt whose tool call was denied again, with the next one.
    const session = await borrow({ disturbs: denies });
    const { fleet, pane, listing } = session;
    return {
      ...session,
      contentOf: (name) =>
        existsSync(join(pane.cwd, name)) ? readFileSync(join(pane.cwd, name), 'utf8') : null,
      /** Two looks must agree: a dialog that is half drawn has an id of its own. */
      dialogWith(words: string) {
        let earlierId: string | undefined;
        return until(`a dialog with "${words}"`, async () => {
          const [before, { dialog }] = [earlierId, await listing()];
          earlierId = dialog?.id;
          return JSON.stringify(dialog).includes(words) && dialog.id === before && dialog;
        });
      },
      /** Picks the one option with this effect, or whose label starts so. */
      async choose({ id, options }, wanted: string) {
        const fitting = options.filter(({ effect, label }) => effect === wanted || label.startsWith(wanted));
        expect(fitting).toHaveLength(1);
        const args = ['choose', pane.name, String(fitting[0].number), '--dialog', id];
        expect(await fleet.readback(args)).toMatchObject({ exitCode: 0, stderr: '' });
      },
    };
  }

  test.runIf(agent.signs.dialog)(
    'allowing runs the command once and it asks again; denying does not run it',
    async () => {
      const { model, prompt, becomes, dialogWith, choose, contentOf } = await atDesk({ denies: true });
      const command = `python3 -c "open('runs', 'a').write('x')"`;
      model.plan(command);
      await prompt('RUNTHIS once');
      const first = await dialogWith('runs');
      expect(first).toMatchObject({ subject: command, subjectCut: false });
      const results = model.toolResults();
      await choose(first, 'allow');
      await expect.poll(model.toolResults).toBe(results + 1);
      await becomes('idle');
      expect(contentOf('runs')).toBe('x');

      await prompt('RUNTHIS again');
      const second = await dialogWith('runs');
      expect(second.id).not.toBe(first.id);
      await choose(second, 'deny');
      await becomes('idle');
      expect(contentOf('runs')).toBe('x');
    },
  );

  test.runIf(WRITE_TOOLS[agent.kind])('allowing one file to be written does not allow the next', async () => {
    const { pane, model, prompt, becomes, dialogWith, choose, contentOf } = await atDesk({ denies: true });
    const [tool, path, content] = WRITE_TOOLS[agent.kind];
    for (const effect of ['allow', 'deny']) {
      model.planCall(tool, { [path]: join(pane.cwd, `${effect}.txt`), [content]: 'one\n' });
      await prompt(`CALLTHIS to ${effect}`);
      await choose(await dialogWith(`${effect}.txt`), effect);
      await becomes('idle');
    }
    expect([contentOf('allow.txt'), contentOf('deny.txt')]).toEqual(['one\n', null]);
  });

  test.runIf(agent.kind === 'claude')('the agent itself may not choose', async () => {
    const { fleet, pane, model, prompt, becomes, dialogWith, choose } = await atDesk();
    model.plan(`node ${join(fleet.dist, 'readback.js')} choose ${pane.name} 1 --json`);
    await prompt('RUNTHIS as an agent');
    await choose(await dialogWith('choose'), 'allow');
    await expect.poll(() => model.toolOutputs.at(-1)).toContain('caller-is-agent');
    await becomes('idle');
  });

  describe.runIf(agent.kind === 'claude')('its other dialogs', () => {
    test('two questions and their review take a choice each', async () => {
      const { model, prompt, dialogWith, choose } = await atDesk();
      const options = ['Postgres', 'SQLite', 'Neither'].map((label) => ({ label, description: 'A store' }));
      const questions = ['production', 'tests'].map((header) => ({
        question: `Which one in ${header}?`,
        header,
        options,
        multiSelect: false,
      }));
      model.planCall('AskUserQuestion', { questions });
      await prompt('CALLTHIS to ask');
      await choose(await dialogWith('in production?'), 'SQLite');
      await choose(await dialogWith('in tests?'), 'Neither');
      await choose(await dialogWith('Submit answers'), 'Submit');
      await expect.poll(() => model.toolOutputs.at(-1)).toMatch(/production\W+SQLite.*tests\W+Neither/s);
    });

    test('a plan is shown, and approved', async () => {
      const { pane, model, prompt, becomes, dialogWith, choose } = await atDesk();
      model.planCall('EnterPlanMode', {});
      await prompt('CALLTHIS to plan');
      await expect.poll(() => model.toolOutputs.at(-1)).toMatch(/plan mode/i);
      await becomes('idle');
      model.planCall('ExitPlanMode', { plan: 'Not in its file' });
      // With no plan written yet, its error names the file that it wants.
      const file = () => model.toolOutputs.join(' ').match(/\/\S+\/plans\/\S+\.md/)?.[0];
      await prompt('CALLTHIS too early');
      await expect.poll(file).toBeDefined();
      await becomes('idle');
      await writeFiles(dirname(file()), { [basename(file())]: '1. Read the notes\n2. Improve them\n' });
      model.planCall('ExitPlanMode', {});
      await prompt('CALLTHIS to show the plan');
      const dialog = await dialogWith('Improve them');
      expect(dialog.options.map(({ effect }) => effect)).not.toContain('allow');
      await choose(dialog, 'Yes, manually approve');
      await expect.poll(() => model.toolOutputs.at(-1)).toMatch(/approved/i);
      await pane.shows('manual mode on');
    });
  });
}
