import type { Observation } from '../fleet/observation.ts';
import type { Stored } from '../fleet/turns/checkups.ts';
import { digestOf, stripControls } from '../system/text.ts';
import { cutAnswer, endsWithQuestion, isFinal, type Prompt, type Turn } from '../turns/turn.ts';
import type { Message } from './message.ts';
import type { Evidence, Standing } from './progress.ts';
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
  if (db.readOnly) return;
  for (const message of [...(observation ? messages.mayGoOn(key) : []), ...messages.underWay(key)]) {
    const own = withOwnTurn(message);
    const { id, progress } = own;
    if (progress.status !== 'delivered' || isFinal(progress.outcome)) continue;
    const stored = { turn: turnOf(progress), bookmark: messages.bookmark(id) };
    const isRunning = observation !== undefined || panes.isAgentRunning(key);
    const followed = panes.turns.follow(
      promptOf(messages, own, progress.evidence),
      observation,
      isRunning,
      stored,
    );
    if (!followed) continue;
    const { bookmark, ...turn } = followed;
    if (!bookmark) recordTurn(store, id, turn, clock.now());
    // Work that is under way would not outlive a power cut.
    else
      db.unsynced(() => {
        messages.saveBookmark(id, bookmark);
        recordTurn(store, id, turn, clock.now());
      });
    // An agent may take up a failed follow-up by itself, after readback has given up.
    if (own.options.continues && turn.outcome !== progress.outcome)
      messages.apply(own.options.continues, { type: 'work-reopened', at: clock.now() });
  }
}

/** A stored turn, without its answer. */
export function turnOf(standing: Standing): Stored['turn'] {
  return {
    outcome: standing.outcome,
    detail: standing.outcomeDetail,
    failure: standing.failure ?? undefined,
    waitsFor: standing.waitsFor ?? undefined,
    resumesAt: standing.resumesAt ?? undefined,
    progressAt: standing.progressAt ?? undefined,
    stall: standing.stall ?? undefined,
    since: standing.outcomeAt,
  };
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

function promptOf(messages: SenderLedger['messages'], message: Message, evidence: Evidence): Prompt {
  const { id, agent, kind, progress } = message;
  const { paste } = progress;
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
