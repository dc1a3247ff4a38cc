import { recheck } from '../../courier/survey.ts';
import type { Manager, Message } from '../../delivery/message.ts';
import type { Messages } from '../../delivery/messages.ts';
import { evidenceOf, outcomeOf, wasPressed } from '../../delivery/progress.ts';
import { awaitedIds } from '../../delivery/waiting.ts';
import { ownTurnOf } from '../../delivery/work.ts';
import type { Agent } from '../../fleet/agent.ts';
import { awaitedBriefs, waitingOn } from '../../plans/report-backs.ts';
import { Refusal } from '../../system/errors.ts';
import { digestOf } from '../../system/text.ts';
import { isUnderWay } from '../../turns/turn.ts';
import { type Caller, callerAmong } from '../caller.ts';
import type { Context } from '../context.ts';

// An agent hands out work with `--report-back`: which of its own messages then wait, and when that is refused.

const MAX_ROUNDS = 20;

interface Handout {
  /** The recipients. */
  workers: Pick<Agent, 'key' | 'name' | 'state'>[];
  after?: string[] | undefined;
  recover?: boolean | undefined;
}

/** The caller as the manager of this work. Throws where it cannot be that. */
export async function managerFor(
  { ledger: { messages }, server }: Context,
  caller: Caller | undefined,
  { workers, after, recover }: Handout,
): Promise<Manager> {
  const { fleet, sender, socket, alarms } = server;
  const seen = caller && (await fleet.survey());
  const self = seen?.agents.find(({ key }) => key === caller?.agent?.key);
  if (!seen || !self) throw noManager(caller);
  const { key, name, pane, kind, cwd } = self;
  await recheck(fleet, sender, [...messages.awaitingEvidence(key), ...messages.underWay(key)]);
  const running = runningIn(messages, key);
  const out = awaitedBriefs(messages, socket, Date.now()).filter(
    (each) => each.options.manager?.agent === key,
  );
  const waiting = messages.findAll(running.flatMap((each) => heldIn(messages, each, out)));
  if (workers.some((worker) => worker.key === key)) throw circle(`${name} is you`, 'Use a plain send');
  refuseCircle(messages, waiting, { workers, after });

  // A turn that a person typed has no id, and is known by its prompt.
  const task = running.length > 0 || (await fleet.describe({ ...seen, agents: [self] })).agents[0]?.task;
  const turn = running.at(-1)?.id ?? digestOf(`${key} ${messages.lastTyped(key, 1)[0]?.id} ${task}`);
  const first = [...running, ...waiting].map((each) => firstOf(messages, each)).find(Boolean);
  const place = { turn, first: first ?? waiting[0]?.id ?? turn };
  const earlier = messages.briefsUnder(place.first);
  const rounds = earlier.flatMap(({ options }) => options.manager ?? []);
  const round =
    rounds.find((each) => each.turn === turn)?.round ?? Math.max(0, ...rounds.map((each) => each.round)) + 1;
  if (round > MAX_ROUNDS) {
    await alarms.raise(messages.find(place.first) ?? (earlier[0] as Message), 'rounds');
    throw new Refusal(
      'too-many-rounds',
      `This work has been handed out ${MAX_ROUNDS} times, which is the limit. Send no more: end your turn, and say how the work stands.`,
    );
  }
  return {
    ...{ agent: key, recipient: name, socket, pane, kind, cwd, ...place, round },
    waiting: waiting.map(({ id }) => id),
    recover: waiting.length > 0 ? waiting.some(({ options }) => options.recover) : recover,
  };
}

/** Call it in the transaction that records the brief, so that no process sees the manager's turn end without it. */
export function noteBrief(messages: Messages, id: string, manager: Manager): Message {
  const at = Date.now();
  for (const { id: own, options } of messages.findAll(manager.waiting))
    messages.apply(own, { type: 'linked', at, links: { briefs: [...(options.briefs ?? []), id] } });
  const waiting = [...new Set([...(messages.get(id).options.manager?.waiting ?? []), ...manager.waiting])];
  return messages.apply(id, { type: 'linked', at, links: { manager: { ...manager, waiting } } });
}

/** Refuses to wait for an answer that could only come after the caller's own. */
export function refuseAskInCircle(messages: Messages, key: string, handout: Handout): void {
  refuseCircle(messages, runningIn(messages, key), handout);
}

/** The ids of the managers' messages that cannot be answered until the caller's own turn has ended. */
export async function heldByCaller(context: Context, agents: Agent[]): Promise<string[]> {
  const { messages } = context.ledger;
  const key = messages.briefs().length > 0 && (await callerAmong(context, agents))?.agent?.key;
  return key ? waitersOf(messages, runningIn(messages, key)).map(({ id }) => id) : [];
}

/** The messages whose turn the agent is in. Its first tool call can come before the proof that it took one. */
function runningIn(messages: Messages, key: string): Message[] {
  const unproven = messages
    .awaitingEvidence(key)
    .filter(({ progress }) => progress.status === 'sending' && wasPressed(progress));
  const all = messages.underWay(key).filter((each) => isUnderWay(ownTurnOf(each)?.outcome ?? null));
  // An earlier message may only be waiting for its shell in the background.
  const inFront = [...all.filter((each) => ownTurnOf(each)?.waitsFor !== 'background'), ...unproven];
  return inFront.length > 0 ? inFront : all;
}

/** The ids of the messages that wait for a brief which is sent in this one's turn. `out`: the agent's other briefs. */
function heldIn(messages: Messages, running: Message, out: Message[]): string[] {
  const message = messages.get(running.options.continues ?? running.id);
  if (message.options.reportsOn) return waitingOn(messages, message);
  // A worker's question is answered by this turn alone, since the worker may be waiting for that.
  const asker = out.filter(
    (brief) => brief.recipient === message.options.replyTo && outcomeOf(brief.progress),
  );
  return asker.length > 0 ? asker.flatMap(({ options }) => options.manager?.waiting ?? []) : [message.id];
}

/** What a brief, a report-back or a follow-up of either is under. */
function firstOf(messages: Messages, { id, options }: Message): string | undefined {
  const message = messages.get(options.continues ?? id);
  return (messages.findAll(message.options.reportsOn ?? [])[0] ?? message).options.manager?.first;
}

function refuseCircle(messages: Messages, waiting: Message[], { workers, after = [] }: Handout): void {
  const waiters = waitersOf(messages, waiting);
  const askers = waiters.map((each) => askerOf(messages, each));
  // One that is at rest has given up waiting.
  const stuck = workers.find(({ key, state }) => state === 'busy' && askers.includes(key));
  if (stuck) throw circle(`${stuck.name} waits for your answer`, 'Answer it first, or use a plain send');
  const later = waiters.find(({ id }) => after.includes(id));
  if (later) throw circle(`${later.id} waits for your answer`, 'Leave it out of "after"');
}

/** These messages, and all that cannot be answered before they are. */
function waitersOf(messages: Messages, some: Message[]): Message[] {
  const found = new Map(some.map((each) => [each.id, each]));
  for (const [id, message] of found) {
    const asker = askerOf(messages, message);
    const behind = [
      ...messages.open().filter(({ options }) => awaitedIds(options).includes(id)),
      ...messages.findAll([...(message.options.manager?.waiting ?? []), ...waitingOn(messages, message)]),
      ...(asker ? runningIn(messages, asker) : []),
    ];
    for (const each of behind) found.set(each.id, each);
  }
  return [...found.values()];
}

/** The key of the agent that sent this with `ask`, unless it has taken another message since. */
function askerOf(messages: Messages, { options, senderKey, createdAt }: Message): string | undefined {
  if (!options.passesReplyOn || options.manager || !senderKey) return undefined;
  const [last] = messages.lastTyped(senderKey, 1);
  return ((last && evidenceOf(last.progress)?.at) ?? 0) > createdAt ? undefined : senderKey;
}

function circle(why: string, remedy: string): Refusal {
  return new Refusal('circle', `${why}, so this wait would never end. ${remedy}.`);
}

function noManager(caller: Caller | undefined): Refusal {
  const who = caller
    ? `readback cannot tell which ${caller.kind} runs this`
    : 'no agent of this tmux server runs this';
  return new Refusal(
    'unknown-caller',
    `A report-back is mail to the agent that sends, and ${who}. To get the answer, use \`ask\`, or \`reply ID\` later.`,
  );
}
