import { dirname, join } from 'node:path';
import { realAgent } from '../agents.ts';
import { install } from '../install.ts';
import type { HeavySetUp } from './set-up.ts';

const agent = realAgent('pi');
const EXAMPLES = join(dirname((await install(agent))[0]), agent.package, 'examples/extensions');

/** The arguments that load some of the extensions that pi ships as examples. */
export const examples = (...names: string[]) => names.flatMap((name) => ['-e', join(EXAMPLES, `${name}.ts`)]);

export const pi: HeavySetUp[] = [
  {
    kind: 'pi',
    title: 'with a modal editor, widgets, a status line, no padding and a light theme',
    width: 80,
    height: 24,
    args: examples('modal-editor', 'widget-placement', 'status-line'),
    files: { '.pi/agent/settings.json': { theme: 'light', outputPad: 0, tuiMode: 'regular' } },
    ready: /INSERT/,
  },
];
