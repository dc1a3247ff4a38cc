// A transcript wakes `ask` at the very moment at which an answer is recorded and a stop hook has yet to run.
import { expect, test } from 'vitest';
import { agentsNamed } from '../agents.ts';
import { QUOTED_ERROR } from '../model.ts';
import { startTeam } from '../team.ts';

const ASKS = 15;
/** The word gets a reply of its own. */
const GO_ON = 'Run the linter too. CASEQUOTE';
/** Sends the agent on at every other stop. */
const HOOK = `cat >/dev/null
rm "$0.ran" 2>/dev/null && echo '{}' && exit
touch "$0.ran"
echo '{"decision":"block","reason":"${GO_ON}"}'
`;
const HOOKS = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'sh $HOME/hook.sh' }] }] } };
const EXTENSION = `let stops = 0;
const news = { customType: 'stop', content: '${GO_ON}', display: true };
export default (pi) =>
  pi.on('agent_end', () => (stops++ % 2 ? undefined : pi.sendMessage(news, { deliverAs: 'followUp', triggerTurn: true })));
`;
const SET_UPS = {
  claude: { files: { 'hook.sh': HOOK, '.claude/settings.json': HOOKS } },
  codex: {
    files: { 'hook.sh': HOOK, '.codex/hooks.json': HOOKS },
    args: ['--dangerously-bypass-hook-trust'],
  },
  pi: { files: { '.pi/agent/extensions/stop.ts': EXTENSION } },
};

test.for(agentsNamed(Object.keys(SET_UPS)))('an ask of $kind outlasts its stop hook', async (agent) => {
  const { fleet, hire } = await startTeam();
  const { model } = await hire('api', agent, SET_UPS[agent.kind]);
  for (let asked = 1; asked <= ASKS; asked++) {
    const { json } = await fleet.readback(['ask', 'api', `Run suite ${asked}.`, '--json']);
    expect(model.copiesOf(GO_ON)).toBe(asked);
    expect(json).toMatchObject([{ outcome: 'answered', answer: expect.stringContaining(QUOTED_ERROR) }]);
  }
});
