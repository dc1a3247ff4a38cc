import { operatorName } from '../../src/fleet/caller.ts';
import { parseRows } from '../../src/screen/rows.ts';
import type { DemoSession } from './demo-session.ts';

const GREEN = 2;
const UNSENT = 'Plan first, and show me what it would destroy';

/** The first panel of each row of the screen, which at the top is the agent list. */
function agentRows(screen: string): string[] {
  return screen.split('\n').map((row) => row.split('│')[1] ?? '');
}

/** A step at a time, because the list may sort itself again on the way. */
async function select(demo: DemoSession, name: string): Promise<void> {
  const named = new RegExp(`^.{2,5} ${name} `);
  for (;;) {
    const rows = agentRows(await demo.shows(/▸.*enter compose/s));
    const at = rows.findIndex((row) => row.startsWith('▸'));
    const goal = rows.findIndex((row) => named.test(row));
    if (goal === -1) throw new Error(`${name} is not in view. Choose a larger size.`);
    if (goal === at) return;
    await demo.press(goal > at ? 'Down' : 'Up');
    const left = rows[at]?.match(/[\w-]+/)?.[0];
    await demo.shows(new RegExp(`▸\\W+(?!${left} )\\w`));
  }
}

async function write(demo: DemoSession, name: string, text: string): Promise<void> {
  await select(demo, name);
  await demo.press('Enter');
  await demo.shows(/enter send/);
  await demo.type(text);
  await demo.shows(new RegExp(`To ${name}.*${text.slice(-10)}`, 's'));
}

async function send(demo: DemoSession, name: string, text: string, status: string): Promise<void> {
  await write(demo, name, text);
  await demo.press('Enter');
  await demo.shows(new RegExp(`\\d\\d ${name} +(${status})`));
  await demo.press('Escape');
}

/** Sends as an operator would, and stops halfway through the next message. */
export async function play(demo: DemoSession): Promise<void> {
  await demo.shows(/mgr-qa .*busy/);
  await send(demo, 'mgr-api', 'Freeze the release branch', 'delivered');
  await send(demo, 'mgr-ops', 'Hold off on the teardown', 'inbox');
  await send(demo, 'mgr-qa', 'File your report by six', 'pending|delivered');
  await write(demo, 'mgr-ops', UNSENT);
}

/** What the README's picture is there to show, and this capture does not. */
export function missingFrom(ansi: string): string[] {
  const rows = parseRows(ansi);
  const screen = rows.map(({ text }) => text).join('\n');
  const green = rows.flatMap(({ spans }) => spans).filter(({ style }) => style.fg === GREEN);
  const signs = {
    'agents in several states': ['idle', 'busy', 'draft', 'blocked', 'scrolled'].every((state) =>
      agentRows(screen).some((row) => row.includes(state)),
    ),
    'a green receipt': green.some(({ text }) => text.trim() === 'delivered'),
    'a pending receipt': /mgr-qa +pending/.test(screen),
    'an inbox receipt with its read command': /mgr-ops +inbox.*readback read \w+/s.test(screen),
    'text in the composer': screen.includes(UNSENT),
  };
  return Object.entries(signs).flatMap(([sign, shown]) => (shown ? [] : sign));
}

/** What would give this machine away: its user's name, or a path that is not the demo's own. */
export function leaksIn(ansi: string): string[] {
  const words = parseRows(ansi).flatMap(({ text }) => text.split(/[\s│]+/));
  return words.filter((word) => word === operatorName() || /^\/(?!tmp\/readback-demo-).+\//.test(word));
}
