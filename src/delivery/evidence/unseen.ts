import type { Baseline } from '../../ledger/message.ts';
import type { Claimant, Scene } from './attribute.ts';
import { type Echo, findEchoes, type Line, linesOf } from './echoes.ts';
import { newEchoes } from './novelty.ts';
import { squash } from './squash.ts';
import { unveilings } from './veiled.ts';
import { isUnbroken } from './vigil.ts';

const LONGEST_QUEUE = 10;
const MARKDOWN = /[*_`~[\\|]|^ *[#>+-]/m;

/** A way of reading a screen, applied alike to the baselines and to the latest look. */
type View = (screen: Line[]) => Line[];

/** The echoes that are new to every screen on which the message is known not to have been taken yet. */
export function unseenEchoes(
  claimant: Claimant,
  text: string,
  lines: Line[],
  scene: Scene,
  view: View = (same) => same,
): Echo[] {
  const [first = [], ...others] = baselinesOf(claimant, scene).map(({ rows }) =>
    newEchoes(view(linesOf(rows)), view(lines), text),
  );
  return first.filter(({ start }) => others.every((echoes) => echoes.some((echo) => echo.start === start)));
}

/** The later parts of a joined echo bear no mark, and may be drawn after the first has been settled. */
export function joinedEchoes(claimant: Claimant, lines: Line[], scene: Scene): Echo[] {
  if (!claimant.watch.busyAtPress) return [];
  const earlier = scene.otherTexts(claimant.id).slice(-LONGEST_QUEUE);
  const marked: View = (screen) => earlier.reduce(withMarkAfter, screen);
  return unseenEchoes(claimant, claimant.text, lines, scene, marked).filter(({ whole }) => whole);
}

/** An agent that renders its echo as Markdown drops marks such as `**`, and leaves the words. */
export function renderedEchoes(claimant: Claimant, rivals: Claimant[], lines: Line[], scene: Scene): Echo[] {
  const { text, shown } = claimant;
  if (shown === null || !MARKDOWN.test(text)) return [];
  const wordsOnly: View = (screen) => screen.map((line) => ({ ...line, squashed: wordsOf(line.squashed) }));
  return unseenEchoes(claimant, wordsOf(text), lines, scene, wordsOnly).filter(
    ({ part }) => part !== '' && rivals.every((rival) => !wordsOf(rival.text).includes(part)),
  );
}

/** Only a conversation at rest can vouch for a text that nobody knows: nothing but our press adds to it. */
export function veiledEchoes(claimant: Claimant, lines: Line[], scene: Scene): Echo[] {
  const { text, watch, where } = claimant;
  if (!watch.veiled || watch.presses === 0 || watch.busyAtPress || where !== 'nowhere') return [];
  return unveilings(text, lines).flatMap((passage) => unseenEchoes(claimant, passage, lines, scene));
}

function withMarkAfter(screen: Line[], text: string): Line[] {
  const ends = findEchoes(screen, text).map(({ end }) => end);
  return screen.map((line, index) =>
    line.opens === null && ends.includes(index) ? { ...line, opens: 'user' } : line,
  );
}

function wordsOf(text: string): string {
  return squash(text).replace(/[^\p{L}\p{N}]+/gu, '');
}

function baselinesOf({ watch, vigil }: Claimant, { at, size }: Scene): Baseline[] {
  if (!isUnbroken(vigil, at, size)) return watch.baselines;
  const [recent] = vigil.baselines;
  // A tall draft hides part of the conversation, which comes back as the box empties. A queue entry does not.
  const stillNeeded = watch.baselines.filter((baseline) => vigil.seenIn === 'box' || baseline.at > recent.at);
  return [recent, ...stillNeeded];
}
