import { expect, onTestFinished, test } from 'vitest';
import { realAgent } from '../real/agents.ts';
import { startModel } from '../real/model.ts';

const toolsNamed = (...names) => names.map((name) => ({ type: 'function', function: { name } }));

async function start() {
  const model = await startModel(realAgent('kimi'));
  onTestFinished(model.close);
  async function ask(content, tools = toolsNamed('Bash', 'Read', 'Write')) {
    const body = JSON.stringify({ model: 'mock-model', messages: [{ role: 'user', content }], tools });
    const response = await fetch(`${model.url}/v1/chat/completions`, { method: 'POST', body });
    const { choices: [choice] = [], error } = await response.json();
    return choice ? [choice.finish_reason, choice.message.content] : [response.status, error.type];
  }
  return { model, ask };
}

test("the mock model fails the agent's next requests, and then behaves", async () => {
  const { model, ask } = await start();
  model.failNext(529, 'empty', 'usage-limit');
  expect(await ask('Give this a title', [])).toEqual(['stop', 'Understood.']);
  expect(await ask('one')).toEqual([529, 'server_error']);
  expect(await ask('two')).toEqual(['stop', '']);
  expect(await ask('three')).toEqual([429, 'exceeded_current_quota_error']);
  expect(await ask('four')).toEqual(['stop', 'Understood.']);
  expect(model.requests().map(({ got }) => got)).toEqual(['one', 'two', 'three', 'four']);
  await expect.poll(() => model.copiesOf('one')).toBe(1);
});

test('the mock model keeps failing until it is told to behave', async () => {
  const { model, ask } = await start();
  model.keepFailing('cut');
  for (const text of ['one', 'two']) expect(await ask(text)).toEqual(['length', expect.any(String)]);
  model.behave();
  expect(await ask('three')).toEqual(['stop', 'Understood.']);
});
