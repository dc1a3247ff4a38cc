import type { Handling } from '../../agents/handling.ts';
import type { Reading } from '../../agents/reading.ts';
import type { Evidence, Watch } from '../../ledger/message.ts';
import { TELLING_LENGTH } from './box.ts';
import { type Echo, type Line, linesOf } from './echoes.ts';
import { continues } from './novelty.ts';
import { squash } from './squash.ts';
import { joinedEchoes, renderedEchoes, unseenEchoes, veiledEchoes } from './unseen.ts';
import { isUnbroken, type Vigil } from './vigil.ts';
import type { Typed, Whereabouts } from './whereabouts.ts';

const EVIDENCE_LINES = 8;

/** A typed message that an echo might belong to. */
export interface Claimant extends Typed {
  watch: Watch;
  where: Whereabouts;
  vigil: Vigil | undefined;
  /** Since when every look has shown an echo of it that had yet to stand. */
  glimpsedAt?: number | undefined;
  /** It is being sent or is pending, so its echo is expected. */
  expected: boolean;
}

export interface Scene {
  at: number;
  size: string;
  reading: Reading;
  handling: Handling;
  /** The agent draws a waiting message like an echo, with a tag beside it. */
  tagsQueue: boolean;
  /** The other texts lately typed into this agent. Oldest first. */
  otherTexts(id: string): string[];
}

/** Gives each new echo to the one message that it belongs to, if any. Claimants come in the order of typing. */
export function attributeEchoes(claimants: Claimant[], scene: Scene): Map<string, Evidence> {
  const lines = linesOf(scene.reading.history);
  const found = new Map<string, Evidence>();
  const spent: Echo[] = [];
  const award = (winners: Claimant[], echo: Echo | undefined): void => {
    if (!echo || winners.some((winner) => mayBeStranded(echo, winner, lines, scene))) return;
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
    const exact =
      unseenEchoes(claimant, claimant.text, lines, scene).find(belongs) ??
      joinedEchoes(claimant, lines, scene).find(belongs);
    const inexact = (): Echo | undefined =>
      [...renderedEchoes(claimant, rivals, lines, scene), ...veiledEchoes(claimant, lines, scene)].find(
        isFree,
      );
    award([claimant], exact ?? (watched.includes(claimant) ? inexact() : undefined));
  }

  // Some agents take everything in their queue as one message, and may draw it before they empty the queue.
  const together = claimants.filter(({ expected, vigil, watch }) => (expected || vigil) && watch.busyAtPress);
  if (together[0] && together.length > 1 && eligible.includes(together[0])) {
    const joined = together.map(({ text }) => text).join('\n');
    const echo = unseenEchoes(together[0], joined, lines, scene).find(({ whole }) => whole);
    const isSure = (each: Claimant): boolean =>
      isUnbroken(each.vigil, scene.at, scene.size) || isUnique(squash(each.text), each, lines, scene);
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

/** Where a queued message can be left looking like an echo, only an answer below it shows that it was taken. */
function mayBeStranded({ end }: Echo, { watch }: Claimant, lines: Line[], { handling }: Scene): boolean {
  return (
    Boolean(handling.strandsQueue) &&
    watch.busyAtPress &&
    !lines.slice(end).some(({ opens }) => opens === 'other')
  );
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
