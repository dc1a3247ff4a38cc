import { join } from 'node:path';
import { LLMock } from '@copilotkit/aimock';
import { expect, onTestFinished, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { until } from '../rig/until.ts';
import type { RealAgent } from './agent.ts';
import { agentsNamed } from './agents.ts';
import { launch } from './launch.ts';

const SEND = 'mcp__readback__send';

/** A model that answers "Tell codex: TEXT" by calling the send tool, and keeps what each call returned. */
async function startMessenger() {
  const results: string[] = [];
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  mock.addFixture({
    match: { predicate: () => true },
    response: ({ messages, tools }) => {
      if (!tools?.some((tool) => tool.function?.name === SEND)) return { content: 'Understood.' };
      const news = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
      const result = news.find(({ role }) => role === 'tool');
      const text = JSON.stringify(news).match(/Tell codex: ([\w ]+)/)?.[1];
      if (result) results.push(String(result.content));
      if (result || !text) return { content: 'Understood.' };
      return { toolCalls: [{ name: SEND, arguments: JSON.stringify({ to: 'codex', text }) }] };
    },
  });
  onTestFinished(() => mock.stop());
  return { url: await mock.start(), results };
}

/** Claude Code with the server registered and allowed, and on the model at `url`. */
function withServer(claude: RealAgent, cli: string, url: string): RealAgent {
  return {
    ...claude,
    command: [...claude.command, '--allowedTools', SEND],
    // By default a model must search for a server's tools before it is offered them.
    env: (site) => ({ ...claude.env({ ...site, url }), ENABLE_TOOL_SEARCH: 'false' }),
    files(site) {
      const files = claude.files(site);
      const mcpServers = { readback: { command: process.execPath, args: [cli, 'mcp'] } };
      return { ...files, '.claude.json': { ...files['.claude.json'], mcpServers } };
    },
  };
}

test('Claude Code messages Codex over MCP, and its model is told what did not arrive', async () => {
  const [fleet, messenger] = await Promise.all([startFleet(), startMessenger()]);
  const [plainClaude, plainCodex] = agentsNamed(['claude', 'codex']);
  const claude = await launch(fleet, withServer(plainClaude, join(fleet.dist, 'readback.js'), messenger.url));
  onTestFinished(claude.model.close);
  const codex = await launch(fleet, plainCodex);
  onTestFinished(codex.model.close);

  async function relay(text: string) {
    const calls = messenger.results.length;
    await fleet.readback(['wait', 'claude']);
    await fleet.readback(['send', 'claude', `Tell codex: ${text}`]);
    return until(
      async () => `Claude to call the tool. It shows:\n${await claude.screen()}`,
      () => messenger.results[calls],
    );
  }

  expect(await relay('the parser is yours')).toMatch(/^(\{"summary":")?Delivered to codex\./);
  await expect.poll(() => codex.model.copiesOf('the parser is yours')).toBe(1);

  await codex.copyMode();
  expect(await relay('so is the lexer')).toMatch(/^(\{"summary":")?NOT DELIVERED to codex\. Do not send it/);
  expect(codex.model.copiesOf('so is the lexer')).toBe(0);
  expect((await fleet.readback(['log', '--to', 'codex', '--json'])).json).toMatchObject([
    { from: 'claude', status: 'delivered' },
    { from: 'claude', status: 'inbox', reason: 'scrolled' },
  ]);
});
