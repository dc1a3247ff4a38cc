import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { locationOf } from '../../src/fleet/transcripts/locate.ts';
import { agentOfThread } from '../../src/fleet/transcripts/own.ts';
import { Turns } from '../../src/fleet/turns/turns.ts';
import type { Fleet } from '../rig/fleet.ts';
import { builtIn } from '../rig/profiles.ts';
import { realAgent } from './agents.ts';
import { attend } from './attend.ts';
import { type Launched, type LaunchOptions, launch } from './launch.ts';
import { submit } from './submit.ts';
import { startTeam } from './team.ts';
import { lookAt, PROMPT_HOOKS, REFUSED_WORD, watchTranscripts } from './transcript-rig.ts';
import { until } from './wait.ts';

const runs = (home: string) => [{ hooks: [{ type: 'command', command: `${home}/hook.sh` }] }];

/** By kind, a set-up under which one of two agents drops a text that has the word. */
const DROPS: Record<string, LaunchOptions> = {
  gemini: { files: PROMPT_HOOKS.gemini },
  pi: {
    files: {
      '.pi/agent/extensions/drop.js': `export default (pi) => pi.on('input', ({ text }) =>
        ({ action: process.env.REFUSES && text.includes('${REFUSED_WORD}') ? 'handled' : 'continue' }));`,
    },
  },
  opencode: {
    files: {
      '.config/opencode/plugins/drop.js': `export const Drop = async () => ({ 'chat.message': async (_, { parts }) => {
        if (process.env.REFUSES && JSON.stringify(parts).includes('${REFUSED_WORD}')) throw new Error('Dropped');
      } });`,
    },
  },
  // One daemon runs the hook for both, so it turns away whichever thread asks first.
  codex: {
    command: ['codex'],
    files: ({ home }) => ({
      'hook.sh': `#!/bin/sh\ngrep -q ${REFUSED_WORD} && mkdir ${home}/refused || exit 0\necho No >&2; exit 2\n`,
      '.codex/hooks.json': { hooks: { UserPromptSubmit: runs(home) } },
    }),
  },
};

/** The pane stays, for a failed test to save its frame. */
const end = (fleet: Fleet, { pane }: Launched) => fleet.tmux('respawn-pane', '-k', '-t', pane, 'cat');

/** The first Codex asks whether to trust the hook. The flag that skips the question also skips the daemon. */
async function startCodexWithHook(fleet: Fleet) {
  const agent = realAgent('codex');
  const pane = await launch(fleet, agent, { ...DROPS.codex, name: 'twin-a', ready: /Hooks need review/ });
  onTestFinished(pane.model.close);
  await expect
    .poll(
      async () => {
        const screen = await pane.screen();
        if (screen.includes('› 1. Review hooks')) await pane.press('2');
        if (screen.includes('› 2. Trust all')) await pane.press('Enter');
        return screen;
      },
      { interval: 500 },
    )
    .toMatch(agent.signs.ready);
  const codex = { ...pane, ...attend(agent, pane) };
  await codex.becomes('idle');
  return codex;
}

test.each(Object.keys(DROPS))(
  'of two %s in one folder that get one text at once, only the one that took it turns green',
  async (kind) => {
    const { fleet, hire } = await startTeam();
    const first =
      kind === 'codex'
        ? await startCodexWithHook(fleet)
        : await hire('twin-a', realAgent(kind), { ...DROPS[kind], env: { REFUSES: '1' } });
    const second = await hire('twin-b', realAgent(kind), { ...DROPS[kind], beside: first });
    expect(locationOf(await lookAt(fleet, second)).kind).toBe('shared');
    const text = `${REFUSED_WORD} in one pane alone`;
    const views = await Promise.all([first, second].map((twin) => watchTranscripts(fleet, twin, text)));
    const sent = await Promise.all(
      [first, second].map(({ name }) => fleet.readback(['send', name, text, '--json'])),
    );

    const answered = async () =>
      Promise.all(
        [first, second].map(async (twin) =>
          /Understood\./.test((await twin.reading()).history.map((row) => row.text).join('\n')),
        ),
      );
    const taker = (
      await until('an answer', () => answered().then((each) => each.includes(true) && each))
    ).indexOf(true);
    const dropper = 1 - taker;
    expect(second.model.copiesOf(text)).toBe(1);
    const receipt = async (index: number, ...flags: string[]) =>
      (await fleet.readback(['receipt', sent[index].json[0].id, '--json', ...flags])).json[0];
    expect(await receipt(taker, '--wait', '2m')).toMatchObject({
      status: 'delivered',
      evidence: { kind: 'transcript' },
    });
    expect((await views[dropper]()).records.filter((record) => record.kind === 'prompt')).toEqual([]);
    expect((await receipt(dropper)).status).not.toBe('delivered');
    const twins = [first, second];
    const peek = async (index: number) =>
      (await fleet.readback(['peek', twins[index].name, '--reply', '--json'])).json[0];
    await expect.poll(() => peek(taker)).toMatchObject({ reply: 'Understood.', source: 'transcript' });
    expect((await peek(dropper))?.reply ?? '').not.toContain('Understood.');

    if (kind === 'codex') {
      const [{ path }] = (await views[taker]()).records;
      const looks = await Promise.all(twins.map((twin) => lookAt(fleet, twin)));
      expect(agentOfThread(path.slice(-42, -6), looks)).toBe(looks[taker]);
    }

    // With its rival gone, the record is still not the dropper's.
    await end(fleet, twins[taker]);
    expect((await receipt(dropper)).status).not.toBe('delivered');
  },
);

test('a Claude session is followed into the background, where a compaction fails', async () => {
  const { fleet, hire } = await startTeam();
  const claude = await hire('claude', realAgent('claude'));
  await claude.prompt('The first task');
  await claude.shows('Understood.');
  await claude.becomes('idle');
  await claude.press('Left');
  await claude.shows(/moved to the background.*The first task/s);
  await claude.press('Enter');
  await claude.shows(/❯ The first task.*← for agents/s);
  await claude.becomes('idle');
  const { json } = await fleet.readback(['send', 'claude', 'FILLCONTEXT in the background', '--json']);
  expect(json).toMatchObject([{ status: 'delivered', evidence: { kind: 'transcript' } }]);
  await claude.shows('Nearly full.');
  await claude.becomes('idle');

  claude.model.refuse(/summary of the conversation/);
  const view = await watchTranscripts(fleet, claude, 'One more task');
  await submit(claude, 'One more task');
  await expect.poll(view).toMatchObject({ records: [{ text: 'One more task' }] });
  const [place] = (await view()).records;
  const prompt = {
    id: 'm',
    agent: '',
    kind: 'claude',
    text: place.text,
    typedAt: 0,
    takenAt: 0,
    readCode: null,
  };
  await expect
    .poll(() => new Turns(builtIn).follow({ ...prompt, record: place }, undefined, true)?.detail)
    .toMatch(/compaction failed.*The mock refuses/);
  expect(claude.model.copiesOf('One more task')).toBe(0);
});

test('a resumed Gemini is followed, and the turns that its compression writes again are not prompts', async () => {
  const { fleet, hire } = await startTeam();
  const earlier = await hire('earlier', realAgent('gemini'));
  for (const text of ['LONGREPLY one', 'LONGREPLY two', 'LONGREPLY three', 'continue']) {
    await earlier.prompt(text);
    await earlier.becomes('idle');
  }
  await earlier.shows(/continue.*Understood\./s);
  await earlier.becomes('idle');
  await end(fleet, earlier);
  const resumed = await hire('resumed', realAgent('gemini'), {
    beside: earlier,
    args: ['--resume', 'latest'],
  });
  await resumed.shows(/continue.*Understood\./s);
  const view = await watchTranscripts(fleet, resumed, 'continue');
  // It loads its commands after it has drawn its history, and until then would take this for a prompt.
  await resumed.type('/compr');
  await resumed.shows('Compresses the context');
  await resumed.eraseLine();
  await resumed.becomes('idle');
  await submit(resumed, '/compress ');
  await resumed.shows(/compressed from/i);
  await resumed.becomes('idle');
  await resumed.prompt('Something else');
  const texts = async () => (await view()).records.flatMap(({ text, isOwn }) => (isOwn ? text : []));
  await expect.poll(texts).toContain('Something else');
  const [{ path }] = (await view()).records;
  expect(readFileSync(path, 'utf8').match(/"type":"user","content":\[\{"text":"continue"/g)).toHaveLength(2);
  expect(await texts()).not.toContain('continue');
});
