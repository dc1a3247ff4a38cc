import { stripControls } from '../../screen/plain.ts';
import type { Observation } from '../observation.ts';
import { rowsAfterEcho, rowsAfterMark, textOf } from './screen.ts';
import { answerIn, conversationOf } from './transcript.ts';

/** A conversation that takes up this share of the pane is more than a greeting. */
const FULL_SCREEN = 0.6;

export interface Reply {
  text: string;
  /** From the screen, it is wrapped as the pane wrapped it, and may have lost its start. */
  source: 'transcript' | 'screen';
}

/** The agent's last answer, or null where it has given none. `typed` is the last text that readback typed into it. */
export function lastReplyOf(observation: Observation, typed: string | undefined): Reply | null {
  const conversation = conversationOf(observation);
  const text = stripControls(
    conversation
      ? answerIn(conversation, observation.profile.transcript?.chunked)
      : answerOnScreen(observation, typed),
  );
  return text.trim() ? { text, source: conversation ? 'transcript' : 'screen' } : null;
}

function answerOnScreen(
  { profile, reading: { history }, frame }: Observation,
  typed: string | undefined,
): string {
  const belowOurs = typed === undefined ? undefined : rowsAfterEcho(history, typed);
  const isOursLast = belowOurs?.length && belowOurs.every(({ opens }) => opens !== 'user');
  // pi marks an echo only by a shade. With no shade, its answer reads as one more echo, so take the last entry.
  const lastEntry = profile.history.shaded
    ? (belowOurs?.findLastIndex(({ opens }) => opens !== null) ?? -1)
    : -1;
  if (belowOurs?.[lastEntry]?.opens === 'user') return textOf(belowOurs.slice(lastEntry));
  const rows = isOursLast || profile.history.user === null ? belowOurs : rowsAfterMark(history);
  if (rows) return textOf(rows);
  // With no echo in view, the answer has pushed it off the screen, or nothing was ever asked.
  return typed || history.length >= (frame.pane.height ?? Infinity) * FULL_SCREEN ? textOf(history) : '';
}
