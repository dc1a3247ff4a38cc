import { expect, test } from 'vitest';
import { realAgent } from './agents.ts';
import { startTeam } from './team.ts';

/** Keeps the prompt from the model, and has the model answer another. Its answer to that is "Understood." */
const SWAP = `export default (pi) =>
  pi.on('input', ({ text }) =>
    text === 'Understood.' ? { action: 'transform', text: 'Something else' } : { action: 'continue' });
`;

test('with no transcript and no shades, a reply of pi that repeats the text is not taken for its echo', async () => {
  const { fleet, hire } = await startTeam();
  const pi = await hire('pi', realAgent('pi'), {
    args: ['--no-session'],
    files: { '.pi/agent/extensions/swap.ts': SWAP },
  });
  const { json } = await fleet.readback(['send', 'pi', 'Understood.', '--json']);
  await pi.shows(/Something else\s+Understood\./);
  expect(pi.model.copiesOf('Understood.')).toBe(0);
  expect(json).toMatchObject([{ status: 'unconfirmed' }]);
});
