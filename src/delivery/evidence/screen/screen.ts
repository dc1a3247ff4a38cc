import type { AgentScreen } from '../../../agents/failures.ts';
import { mayBeSubmitted } from '../location.ts';
import type { Candidate, EvidenceSource, Finding, Scene } from '../source.ts';
import { attributeEchoes } from './attribute.ts';
import { commandEffect, isCommand } from './command.ts';
import { newFailure } from './failure.ts';

/** Longer than any one redraw. */
export const STEADY_MS = 150;
/** How long an echo waits for a transcript that the first message should create. Copilot and Qwen take 500 ms. */
const AWAITED_MS = 3000;

/**
 * A new echo of the text in the conversation, outside the box and the queue. An agent also draws one for a prompt
 * that a hook then refuses, so where it keeps a transcript, the echo stays provisional.
 */
export const screenSource: EvidenceSource = (scene) => {
  const { now, screen, otherTexts } = scene;
  if (!screen) return [];
  const candidates = scene.candidates.filter((each) => mayBeSubmitted(each, screen));
  const echoes = attributeEchoes(scene.candidates, { ...screen, now, otherTexts });

  return candidates.flatMap((candidate): Finding[] => {
    const { id, provisionalEchoTick: since = screen.tick } = candidate;
    const failure = candidate.isLast ? newFailure(candidate, screen) : undefined;
    if (failure?.kind === 'refused') return [{ id, is: 'refused', words: failure.words }];
    const evidence =
      echoes.get(id) ?? (isCommand(candidate) ? commandEffect(candidate, screen, now) : undefined);
    if (!evidence) return [];
    const isProof = !failure && screen.tick - since >= echoWaitMs(candidate, screen, scene);
    return [isProof ? { id, is: 'taken', evidence } : { id, is: 'provisional', since }];
  });
};

/** How long an echo must show before it proves a delivery by itself. */
function echoWaitMs(
  candidate: Candidate,
  { tagsQueue, reading }: AgentScreen,
  { transcript }: Scene,
): number {
  const { needsRecord, busyAtPress } = candidate.tracking;
  // Many commands leave no record. While the agent is busy with one, though, a hook may still refuse it.
  if (isCommand(candidate) && (transcript.state === 'none' || reading.state !== 'busy')) return STEADY_MS;
  if (transcript.state === 'readable' || needsRecord || reading.echoesUnmarked) return Infinity;
  if (transcript.state === 'awaited') return AWAITED_MS;
  // A look in mid-redraw can miss the tag that tells a waiting message from an echo.
  return tagsQueue && (busyAtPress || reading.state === 'busy') ? STEADY_MS : 0;
}
