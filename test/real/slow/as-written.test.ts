// What each real agent's model gets of texts that an agent might rewrite.
import { expect, test } from 'vitest';
import { send } from '../../rig/mail.ts';
import { agentsNamed } from '../agents.ts';
import { startTeam } from '../team.ts';

const TEXTS = [
  'Add a @param line, mail bob@notes or (@par), 8) then <3 :) :smile: $HOME #12 !`id` !{id} {file:notes.txt} a\\@b @a\\b end',
  'See @notes.txt, and\n@Override\n  foo(@x)  @param\n8) item :tada: &amp; <b>x</b>\n\nmore\nlast ~/x ^y %z',
  'See @notes.txt for the rest',
  'src/params.py',
];

test.for(agentsNamed([]))('$kind $version gets each text as it was written', async (agent) => {
  const { fleet, hire } = await startTeam();
  const { model, becomes } = await hire('api', agent, { projectFiles: { 'src/params.py': 'SECRET = 1\n' } });
  for (const text of TEXTS) {
    await becomes('idle');
    model.forget();
    const { id } = await send(fleet, 'api', text);
    const { json } = await fleet.readback(['receipt', id, '--wait', '30s', '--json']);
    expect.soft([text, json[0].status]).toEqual([text, 'delivered']);
    await fleet.readback(['reply', id, '--wait', '20s']);
    const heard = model.heard.join('\n');
    // These two get their own escape before an `@`.
    const bare = (each) => (['gemini', 'qwen'].includes(agent.kind) ? each.replaceAll('\\@', '@') : each);
    expect.soft(bare(heard)).toContain(bare(text));
    expect.soft(heard).not.toContain('SECRET');
  }
});
