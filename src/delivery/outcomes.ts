import type { Observation } from '../fleet/observation.ts';
import { digestOf, stripControls } from '../system/text.ts';
import { cutAnswer, endsWithQuestion, isUnderWay, type Prompt, type Turn } from '../turns/turn.ts';
import type { Message } from './message.ts';
import type { Sender } from './sender.ts';
import type { SenderLedger } from './store.ts';
import { ownTurnOf, withOwnTurn } from './work.ts';

/** More prompts than a screen shows. */
const LATER_TEXTS = 12;

/** Follows the turns of an agent's delivered messages. `observation` is undefined once the agent has gone. */
export function followTurns(
  { clock, panes, store }: Sender,
  key: string,
  observation: Observation | undefined,
): void {
  const { db, messages } = store;
  const underWay = db.readOnly ? [] : messages.underWay(key);
  for (const message of underWay) {
    const prompt = promptOf(messages, withOwnTurn(message));
    const turn =
      prompt &&
      panes.turns.follow(prompt, observation, observation !== undefined || panes.isAgentRunning(key));
    if (turn) recordTurn(store, message.id, turn, clock.now());
  }
}

/** Stores a turn's outcome, with its answer. */
export function recordTurn(
  { db, messages }: SenderLedger,
  id: string,
  { answer, ...turn }: Turn,
  at: number,
): Message {
  if (!answer) return messages.apply(id, { type: 'turn-seen', at, ...turn });
  const { text, isCut } = cutAnswer(stripControls(answer.text));
  return db.transaction(() => {
    const stored = {
      digest: digestOf(text),
      source: answer.source,
      isCut: isCut || Boolean(answer.isCut),
      endsWithQuestion: endsWithQuestion(text),
    };
    const message = messages.apply(id, { type: 'turn-seen', at, ...turn, answer: stored });
    // Another process may have ended the turn first, and a text that no message names would never be dropped.
    if (ownTurnOf(message)?.answer?.digest === stored.digest) messages.storeText(text);
    return message;
  });
}

function promptOf(messages: SenderLedger['messages'], message: Message): Prompt | undefined {
  const { id, agent, kind, progress } = message;
  if (progress.status !== 'delivered' || !isUnderWay(progress.outcome)) return undefined;
  const { paste, evidence } = progress;
  const isRead = evidence.kind === 'read';
  return {
    id,
    kind,
    text: messages.text(message.typedText),
    typedAt: paste?.typedAt ?? null,
    takenAt: evidence.at,
    record: isRead ? null : (paste?.record ?? null),
    readCode: isRead ? message.code : null,
    laterTexts: () =>
      messages
        .lastTyped(agent, LATER_TEXTS)
        .filter((other) => other.id !== id && isTypedAfter(other, isRead ? null : paste, evidence.at))
        .map(({ typedText }) => messages.text(typedText)),
  };
}

function isTypedAfter({ progress }: Message, ours: Message['progress']['paste'], takenAt: number): boolean {
  const { paste } = progress;
  if (!paste) return false;
  return ours ? paste.seq > ours.seq : paste.typedAt >= takenAt;
}
