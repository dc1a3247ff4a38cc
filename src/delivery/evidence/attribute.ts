import type { Handling } from '../../agents/handling.ts';
import type { Reading } from '../../agents/reading.ts';
import type { Baseline, Evidence, Watch } from '../../ledger/message.ts';
import { TELLING_LENGTH } from './box.ts';
import { type Echo, type Line, linesOf } from './echoes.ts';
import { continues, newEchoes } from './novelty.ts';
import { squash } from './squash.ts';
import { unveilings } from './veiled.ts';
import { isUnbroken, type Vigil } from './vigil.ts';
import type { Typed, Whereabouts } from './whereabouts.ts';

const EVIDENCE_LINES = 8;
const MARKDOWN = /[*_`~[\\|]|^ *[#>+-]/m;

type Fold = (text: string) => string;
const same: Fold = (text) => text;

/** A typed message that an echo might belong to. */
export interface Claimant extends Typed {
  watch: Watch;
  where: Whereabouts;
  vigil: Vigil | undefined;
  /** It is being sent or is pending, so its echo is expected. */
  expected: boolean;
}

export interface Scene {
  at: number;
  size: string;
  reading: Reading;
  handling: Handling;
  /** The other texts lately typed into this agent. Asked for only after a gap. */
  otherTexts(id: string): string[];
}

/** Gives each new echo to the one message that it belongs to, if any. Claimants come in the order of typing. */
export function attributeEchoes(claimants: Claimant[], scene: Scene): Map<string, Evidence> {
  const lines = linesOf(scene.reading.history);
  const found = new Map<string, Evidence>();
  const spent: Echo[] = [];
  const award = (winners: Claimant[], echo: Echo | undefined): void => {
    if (!echo) return;
    spent.push(echo);
    const shown = lines.slice(echo.start, echo.end).map(({ text }) => text);
    for (const { id } of winners) found.set(id, { kind: 'echo', at: scene.at, lines: abridged(shown) });
  };
  const isFree = (echo: Echo): boolean =>
    spent.every(({ start, end }) => echo.end <= start || echo.start >= end);

  const eligible = claimants.filter((claimant) => mayHaveEchoed(claimant, scene));
  const watched = eligible.filter(({ vigil }) => isUnbroken(vigil, scene.at, scene.size));
  for (const claimant of [...watched, ...eligible.filter((each) => !watched.includes(each))]) {
    const rivals = eligible.filter((each) => each !== claimant && each.expected && !found.has(each.id));
    const belongs = (echo: Echo): boolean =>
      isFree(echo) &&
      (echo.whole || isOwnPart(echo, claimant, rivals)) &&
      (watched.includes(claimant) || isUnique(echo.part, claimant, lines, scene));
    const exact = unseenEchoes(claimant, claimant.text, lines, scene).find(belongs);
    const inexact = (): Echo | undefined =>
      [...renderedEchoes(claimant, rivals, lines, scene), ...veiledEchoes(claimant, lines, scene)].find(
        isFree,
      );
    award([claimant], exact ?? (watched.includes(claimant) ? inexact() : undefined));
  }

  // Some agents take everything in their queue as one message.
  const together = eligible.filter(({ expected, watch }) => expected && watch.busyAtPress);
  if (together[0] && together.length > 1) {
    const joined = together.map(({ text }) => text).join('\n');
    const echo = unseenEchoes(together[0], joined, lines, scene).find(({ whole }) => whole);
    const isSure = (each: Claimant): boolean =>
      watched.includes(each) || isUnique(squash(each.text), each, lines, scene);
    award(together.filter(isSure), echo);
  }
  return found;
}

function mayHaveEchoed({ where, watch }: Claimant, { at, reading, handling }: Scene): boolean {
  if (where === 'queue') return false;
  if (where === 'box' && !handling.keepsSentText) return false;
  // Under a dialog, a queued message loses the row that tells it from an echo.
  if (watch.busyAtPress && reading.state === 'blocked') return false;
  // Another process may have looked later than this one did.
  return watch.baselines.every((baseline) => baseline.at <= at);
}

/** The echoes that are new to every screen on which the message is known not to have been taken yet. */
function unseenEchoes(
  claimant: Claimant,
  text: string,
  lines: Line[],
  scene: Scene,
  fold: Fold = same,
): Echo[] {
  const folded = (screen: Line[]): Line[] =>
    fold === same ? screen : screen.map((line) => ({ ...line, squashed: fold(line.squashed) }));
  const [first = [], ...others] = baselinesOf(claimant, scene).map(({ rows }) =>
    newEchoes(folded(linesOf(rows)), folded(lines), fold(text)),
  );
  return first.filter(({ start }) => others.every((echoes) => echoes.some((echo) => echo.start === start)));
}

/** An agent that renders its echo as Markdown drops marks such as `**`, and leaves the words. */
function renderedEchoes(claimant: Claimant, rivals: Claimant[], lines: Line[], scene: Scene): Echo[] {
  const { text, shown } = claimant;
  if (shown === null || !MARKDOWN.test(text)) return [];
  return unseenEchoes(claimant, text, lines, scene, wordsOf).filter(
    ({ part }) => part !== '' && rivals.every((rival) => !wordsOf(rival.text).includes(part)),
  );
}

/** Only a conversation at rest can vouch for a text that nobody knows: nothing but our press adds to it. */
function veiledEchoes(claimant: Claimant, lines: Line[], scene: Scene): Echo[] {
  const { text, watch, where } = claimant;
  if (!watch.veiled || watch.presses === 0 || watch.busyAtPress || where !== 'nowhere') return [];
  return unveilings(text, lines).flatMap((passage) => unseenEchoes(claimant, passage, lines, scene));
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

/** A head or a tail is enough once the box was seen to hold the text, unless it also fits a sister brief. */
function isOwnPart({ part }: Echo, { text, shown }: Claimant, rivals: Claimant[]): boolean {
  return shown !== null && rivals.every((rival) => rival.text === text || !squash(rival.text).includes(part));
}

/** After a gap or a resize, only words that nothing else can account for. */
function isUnique(part: string, { id, watch }: Claimant, lines: Line[], scene: Scene): boolean {
  const earlier = watch.baselines.map(({ rows }) => linesOf(rows));
  if (earlier.some((screen) => showsFromLineStart(screen, part))) return false;
  if (scene.otherTexts(id).some((text) => squash(text).startsWith(part) || squash(text).endsWith(part)))
    return false;
  return (
    part.length >= TELLING_LENGTH ||
    (watch.size === scene.size && earlier.some((screen) => continues(screen, lines)))
  );
}

function showsFromLineStart(screen: Line[], part: string): boolean {
  const rows = screen.map(({ squashed }) => squashed);
  return rows.some((_, start) => rows.slice(start).join('').startsWith(part));
}

function abridged(lines: string[]): string[] {
  const half = EVIDENCE_LINES / 2;
  return lines.length <= EVIDENCE_LINES ? lines : [...lines.slice(0, half), '…', ...lines.slice(1 - half)];
}
