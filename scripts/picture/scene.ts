import { SMALLEST } from '../../src/deck/layout.ts';
import { operatorName } from '../../src/fleet/caller.ts';
import { parseRows } from '../../src/system/ansi/rows.ts';
import type { DemoSession } from './demo-session.ts';
import type { Capture } from './svg.ts';

const GREEN = 2;

/** The first panel of each row of the screen, which at the top is the agent list. */
function agentRows(screen: string): string[] {
  return screen.split('\n').map((row) => row.split('│')[1] ?? '');
}

/** The demo runs its own night. This waits until a step has failed its check, and captures the deck and the plan. */
export async function play(demo: DemoSession): Promise<Capture[]> {
  await demo.shows(/review +delivered · failed/);
  await demo.shows(/mgr-db .*stuck/);
  await demo.shows(/◐ tests .*recovering/);
  const deck = await demo.capture();
  await demo.press('p');
  await demo.setHeight(SMALLEST.height);
  await demo.shows(/Plan · night.*esc back/s);
  return [deck, await demo.capture()];
}

/** What the README's picture is there to show, and this capture does not. */
export function missingFrom(ansi: string): string[] {
  const rows = parseRows(ansi);
  const screen = rows.map(({ text }) => text).join('\n');
  const green = rows.flatMap(({ spans }) => spans).filter(({ style }) => style.fg === GREEN);
  const isListed = (word: string): boolean => agentRows(screen).some((row) => row.includes(word));
  const signs = {
    'agents in several states': ['idle', 'recovering', 'scrolled'].every(isListed),
    'a stuck draft': isListed('stuck'),
    'a dialog': isListed('blocked') && screen.includes('terraform destroy'),
    'a green receipt': green.some(({ text }) => text.trim() === 'delivered'),
    'a failed turn': /review +delivered · failed.*out of credit/s.test(screen),
    'an answer': /docs +delivered · answered.*→ Changelog/.test(screen),
    'a plan on its way': /✓ changelog.*◐ flaky .*follow-up.*└ mention .*after flaky/s.test(screen),
  };
  return Object.entries(signs).flatMap(([sign, shown]) => (shown ? [] : sign));
}

/** What would give this machine away: its user's name, or a path that is not the demo's own. */
export function leaksIn(ansi: string): string[] {
  const words = parseRows(ansi).flatMap(({ text }) => text.split(/[\s│]+/));
  return words.filter((word) => word === operatorName() || /^\/(?!tmp\/readback-demo-).+\//.test(word));
}
