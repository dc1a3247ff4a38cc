import { type Observation, screenOf } from '../fleet/observation.ts';
import type { BeforeWrite, NewCopy } from './events.ts';
import type { Message } from './message.ts';
import type { Sender } from './sender.ts';

export function beforeWrite(
  { panes, store }: Sender,
  message: Message,
  observation: Observation,
): BeforeWrite {
  const text = store.messages.text(message.typedText);
  return { screen: screenOf(observation), text, transcripts: panes.transcripts.mark(observation) };
}

export function newCopy(sender: Sender, message: Message, observation: Observation): NewCopy {
  const [last] = sender.store.messages.lastTyped(message.agent, 1);
  const seq = (last?.progress.copy?.seq ?? 0) + 1;
  return { ...beforeWrite(sender, message, observation), tick: sender.clock.tick(), seq };
}
