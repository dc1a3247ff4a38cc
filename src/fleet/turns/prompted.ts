import { withoutInvisibles } from '../../system/text.ts';
import { lastEcho } from '../../turns/screen.ts';
import type { Agent } from '../agent.ts';
import type { Observation } from '../observation.ts';
import { recordedOf, SETTLE_MS } from './last-turn.ts';

/** A message of readback's whose turn has ended, and what readback has typed into the same agent since. */
interface EndedPrompt {
  text: string;
  takenAt: number;
  endedAt: number;
  laterTexts: string[];
}

/** Whether an agent's latest prompt is a person's, and came after this message. They may have sent its text again. */
export function wasPromptedSince(
  { lastTurnAt }: Agent,
  observation: Observation,
  ours: EndedPrompt,
): boolean {
  const { text, takenAt, endedAt, laterTexts } = ours;
  const prompt = recordedOf(observation)?.work?.prompt;
  if (prompt?.at === undefined) {
    // An echo that is cut, or drawn as a paste marker, looks like someone else's. So a later turn must show too.
    const isForeign = [text, ...laterTexts].every((each) => lastEcho(observation, each)?.isOurs === false);
    return isForeign && (lastTurnAt ?? 0) > endedAt + SETTLE_MS;
  }
  const holds = (each: string): boolean => withoutInvisibles(prompt.text).includes(withoutInvisibles(each));
  return prompt.at > (holds(text) ? Math.max(endedAt, takenAt) : takenAt) && !laterTexts.some(holds);
}
