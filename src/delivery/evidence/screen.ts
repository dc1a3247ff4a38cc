import { findEchoes, linesOf } from '../../agents/echoes.ts';
import { type AgentScreen, latestFailure, type ShownFailure } from '../../agents/failures.ts';
import type { Evidence } from '../progress.ts';
import { attributeEchoes } from './attribute.ts';
import { mayBeSubmitted } from './location.ts';
import { continues, newLines } from './new-echoes.ts';
import type { Candidate, EvidenceInput, EvidenceSource, Finding } from './source.ts';

/** Longer than any one redraw. */
export const STEADY_MS = 150;
/** How long an echo waits for a transcript that the first message should create. Copilot and Qwen take 500 ms. */
const AWAITED_MS = 3000;

/**
 * A new echo of the text in the conversation, outside the box and the queue. An agent also draws one for a prompt
 * that a hook then refuses, so where it keeps a transcript, the echo stays provisional.
 */
export const screenSource: EvidenceSource = (look) => {
  const { now, screen, otherTexts } = look;
  if (!screen) return [];
  const candidates = look.candidates.filter((each) => mayBeSubmitted(each, screen));
  const echoes = attributeEchoes(look.candidates, { ...screen, now, otherTexts });

  return candidates.flatMap((candidate): Finding[] => {
    const { id, provisionalEchoTick: since = screen.tick } = candidate;
    const failure = candidate.isLast ? newFailure(candidate, screen) : undefined;
    if (failure?.kind === 'refused') return [{ id, is: 'refused', words: failure.words }];
    const evidence =
      echoes.get(id) ?? (isCommand(candidate) ? commandEffect(candidate, screen, now) : undefined);
    if (!evidence) return [];
    const mayBeReply =
      screen.reading.echoesUnmarked &&
      !isCommand(candidate) &&
      !isBeforeAnyReply(candidate, evidence, screen);
    const isProof = !failure && !mayBeReply && screen.tick - since >= echoWaitMs(candidate, screen, look);
    return [isProof ? { id, is: 'taken', evidence } : { id, is: 'provisional', since }];
  });
};

/** How long an echo must show before it proves a delivery by itself. */
function echoWaitMs(
  candidate: Candidate,
  { tagsQueue, reading }: AgentScreen,
  { transcript }: EvidenceInput,
): number {
  const { needsRecord, busyAtPress } = candidate.awaited;
  // Many commands leave no record. While the agent is busy with one, though, a hook may still refuse it.
  if (isCommand(candidate) && (transcript.state === 'none' || reading.state !== 'busy')) return STEADY_MS;
  if (transcript.state === 'readable' || needsRecord) return Infinity;
  if (transcript.state === 'awaited') return AWAITED_MS;
  // A look in mid-redraw can miss the tag that tells a waiting message from an echo.
  return tagsQueue && (busyAtPress || reading.state === 'busy') ? STEADY_MS : 0;
}

/**
 * pi's default theme draws an echo just as it draws a reply, which could repeat the text. But a reply comes below
 * some echo, so the first new row of an idle agent is none. In a busy one, the text must have come from its queue.
 */
function isBeforeAnyReply(
  { awaited, watch, expected }: Candidate,
  echo: Evidence,
  { reading }: AgentScreen,
): boolean {
  if (awaited.busyAtPress) return watch ? watch.seenIn === 'queue' : expected;
  const before = linesOf(awaited.baselines.at(-1)?.rows ?? []);
  return newLines(before, linesOf(reading.history))[0]?.text === echo.lines[0];
}

/** Without `--slash`, a text that starts with `/` is typed with "Note: " in front. */
function isCommand({ text }: Pick<Candidate, 'text'>): boolean {
  return text.startsWith('/');
}

/**
 * `/clear` wipes its own echo, and `/model` opens a menu. In an idle agent that we watched, nothing but our key
 * can have done either. A line such as "Unknown command" is no effect.
 */
function commandEffect(
  { awaited, watch, location }: Candidate,
  { reading }: AgentScreen,
  at: number,
): Evidence | undefined {
  if (!watch || awaited.presses === 0 || awaited.busyAtPress || location !== 'nowhere') return undefined;
  const effect = (line: string): Evidence => ({ kind: 'echo', at, lines: [line] });
  if (reading.state === 'blocked' && !reading.draft)
    return effect(`the command ${reading.rule === 'compacting' ? 'began a compaction' : 'opened a menu'}`);
  // The menu from which opencode runs a command hides the conversation until the key.
  const before = linesOf(awaited.baselines.findLast(({ rows }) => rows.length > 0)?.rows ?? []);
  const isReplaced = reading.state === 'idle' && !continues(before, linesOf(reading.history));
  return isReplaced ? effect('the command replaced the conversation') : undefined;
}

/** A failure that has appeared since this message's key, with nothing submitted after it. */
function newFailure(
  { text, awaited, watch, location }: Candidate,
  screen: AgentScreen,
): ShownFailure | undefined {
  const lines = linesOf(screen.reading.history);
  const found =
    (watch || location === 'box') && awaited.presses > 0 ? latestFailure(lines, screen) : undefined;
  const before = awaited.baselines.at(-1)?.rows ?? [];
  if (!found || !newLines(linesOf(before), lines).includes(found.line)) return undefined;
  // Right below the echo of another text, it is the refusal of that one.
  const place = lines.indexOf(found.line);
  const isBelowAnEcho = lines.slice(0, place).findLast(({ opens }) => opens !== null)?.opens === 'user';
  return isBelowAnEcho && location !== 'box' && !findEchoes(lines, text).some(({ end }) => end === place)
    ? undefined
    : found;
}
