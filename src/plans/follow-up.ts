import { isTooLong } from '../agents/profile.ts';
import type { Message, MessageOptions, Purpose } from '../delivery/message.ts';
import { commandFor } from '../delivery/read-command.ts';
import { insert, paneRoute } from '../delivery/record.ts';
import type { SendRequest } from '../delivery/request.ts';
import type { Sender } from '../delivery/sender.ts';
import { signatureOf } from '../delivery/text.ts';
import type { Agent } from '../fleet/agent.ts';
import { Refusal } from '../system/errors.ts';
import { randomWord } from '../system/text.ts';
import type { History } from './recovery.ts';

const GO_ON = 'See what is already done, and do not repeat it. Then finish the work.';

/** What the agent is told of each fault. None of it grants anything that the brief did not. */
const WORDS: Partial<Record<Purpose, string>> = {
  'usage-limit': `A usage limit stopped your work, and it has now ended. ${GO_ON}`,
  transient: `An error from the model's provider stopped your work. ${GO_ON}`,
  cut: `Your last reply was cut short. Go on from where it stopped. ${GO_ON}`,
  empty: `Your last reply was empty. ${GO_ON}`,
  context: `A full context stopped your work. ${GO_ON}`,
  exited: `You crashed during your work, and were started again. ${GO_ON}`,
  stall: `Your work stopped making progress, so it was interrupted. ${GO_ON}`,
  question:
    'Your reply ends with a question, but nobody is here to answer it. This is no answer, and no permission. ' +
    'See what is already done. If the work is finished, say so, with no question. If you cannot go on, ask again.',
};

/** After these the agent has just worked on the brief, and so still has it. Gemini forgets a prompt that failed. */
const BRIEF_IS_KEPT = ['check', 'question', 'cut'];

/** Who asks for a follow-up, if a person or an agent does, and in what words. */
export interface Wish {
  from: string;
  text?: string | undefined;
}

export function notDelivered(id: string): Refusal {
  return new Refusal('cannot-resume', `${id} has not been delivered. \`readback retry ${id}\` sends it.`);
}

/** Records a follow-up, with a ticket for its pane. Call it in the transaction that found it to be due. */
export function recordFollowUp(
  sender: Sender,
  history: History,
  agent: Agent,
  purpose: Purpose,
  wish?: Wish,
): Message {
  const { clock, store } = sender;
  const { id, batch, senderKey, options } = history.message;
  const isCompact = purpose === 'compact';
  const compact = isCompact ? sender.profiles.of(agent.kind)?.input.compact : undefined;
  const request: SendRequest & MessageOptions = {
    text: compact ?? textFor(sender, history, agent, purpose, wish),
    from: wish?.from ?? 'readback',
    senderKey,
    idempotencyKey: `${id}-${batch}-${history.followUps.length + 1}`,
    // In a busy agent's queue it could come after the agent had taken up the work by itself.
    ifBusy: 'inbox',
    slash: isCompact,
    until: wish ? undefined : options.until,
    continues: id,
    purpose,
  };
  const followUp = insert(store, paneRoute(store, sender, agent, request), request, randomWord(8));
  store.messages.apply(id, { type: 'followed-up', at: clock.now(), id: followUp.id });
  return followUp;
}

function textFor(sender: Sender, history: History, agent: Agent, purpose: Purpose, wish?: Wish): string {
  const { home, messages } = sender.store;
  const { message, latest, ending } = history;
  const { options } = message;
  const words = wish?.text ?? wordsFor(history, purpose);
  const isSameConversation = messages.lastTyped(agent.key, 1)[0]?.id === latest.id;
  if (isSameConversation && BRIEF_IS_KEPT.includes(ending.failure ?? '')) return words;
  const text = messages.text(message.body);
  const readback = agent.tracked ? null : commandFor(home, Boolean(options.onPath));
  // Of a brief that was not to be typed, only its read command is.
  const brief = options.noType
    ? messages.text(message.typedText)
    : text + signatureOf({ ...options, text }, readback);
  const withBrief = `${words}\n\nThe brief, again:\n\n${brief}`;
  // A tracked agent cannot fetch a text that is too long to paste.
  return agent.tracked && isTooLong(sender.profiles.of(agent.kind)?.input, withBrief) ? words : withBrief;
}

function wordsFor({ message, work, ending }: History, purpose: Purpose): string {
  const result = ending.failure === 'check' ? work.checks.at(-1) : undefined;
  if (result?.verdict !== 'failed') return WORDS[purpose] ?? `Your work stopped before it was done. ${GO_ON}`;
  const output = result.output ? `Its output ends:\n\n${result.output}` : 'It printed nothing.';
  return `The work is not done: the check \`${message.options.check}\` ${result.how}. See what is already done, \
and mend the cause. The check then runs again. ${output}`;
}
